
// The editor is a text area, over the marks of the compiler's diagnostics.

function fitEditor() {
  const text = $('source').value;
  $('shadow').textContent = text.replaceAll('\n', ' \n') + ' \n'; // with room for the caret
  $('numbers').textContent = text.split('\n').map((_, i) => i + 1).join('\n');
}

// parseMessage finds the kind of a line that the compiler printed, and its place if that is in the edited file.
function parseMessage(text, file) {
  const [, place, kind, message] = text.match(/^(.*?)\b(error|warning|remark|note): (.*)/) ?? [];
  const [, name, line, column] = place?.match(/^(.*?):(\d+)(?::(\d+))?: (?:fatal )?$/) ?? [];
  return {text, kind, message, line: name === file ? Number(line) : 0, column: Number(column ?? 1)};
}

// splitAtColumn divides a line where a diagnostic points. Columns count bytes.
function splitAtColumn(line, column) {
  const before = new TextDecoder().decode(new TextEncoder().encode(line).subarray(0, column - 1));
  return [before, line.slice(before.length)];
}

function drawMessages(texts, file) {
  const source = $('source'), lines = source.value.split('\n');
  // After #line, a diagnostic's number no longer says which line it means.
  const isRenumbered = /^\s*#\s*(line\b|\d)/m.test(source.value);
  const messages = texts.map(text => parseMessage(text, file));
  const placed = messages.filter(m => !isRenumbered && lines[m.line - 1] !== undefined);
  const visit = ({line, column}) => {
    const offset = [...lines.slice(0, line - 1), splitAtColumn(lines[line - 1], column)[0]].join('\n').length;
    source.focus({preventScroll: true});
    source.setSelectionRange(offset, offset);
    $('marks').querySelector(`[data-line="${line}"]`).scrollIntoView({block: 'nearest', inline: 'start'});
  };
  $('messages').replaceChildren(...messages.map(m =>
    placed.includes(m) ? html('button', {type: 'button', class: m.kind, click: () => visit(m)}, m.text) : html('div', {class: m.kind}, m.text)));
  $('marks').replaceChildren(...Map.groupBy(placed, m => m.line).values().map(onLine => {
    const {line, column, kind, message} = onLine.find(m => m.kind === 'error') ?? onLine[0];
    const [before, rest] = splitAtColumn(lines[line - 1], column), [, token, after] = rest.match(/^(\w+|.?)(.*)/);
    return html('pre', {class: kind, 'data-line': line, style: `top: ${line - 1}lh`}, before, html('u', {}, token || ' '), after, html('i', {}, message));
  }));
}

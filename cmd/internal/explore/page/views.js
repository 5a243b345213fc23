
// A larger graph is not drawn, so that the page stays quick.
const MAX_GRAPH_NODES = 1000;

const sizeOf = snapshot => snapshot.blocks.reduce((n, b) => n + b.lines.length, 0);
const levelOf = snapshot => snapshot.machine ? 'machine IR' : 'IR';

// linesOf returns the text of a snapshot, as {t, s} for text and source line. Snapshots share most of their blocks, and so their lines.
function linesOf(snapshot) {
  const lines = [snapshot.head];
  for (const b of snapshot.blocks) {
    b.text ??= [{t: b.name + ':', block: b.name}, ...b.lines.map(({t, s}) => ({t: '  ' + t, s}))];
    for (const line of b.text) lines.push(line);
  }
  return lines;
}

// row shows a line. Given the line that it replaces, or that replaces it, it marks the words that the other lacks.
function row(line, kind = '', other) {
  if (!line) return html('div', {class: 'row'});
  return html('div', {class: `row ${kind}`, 'data-source': line.s, 'data-block': line.block, title: line.decoded},
    line.bytes && html('span', {class: 'bytes'}, line.bytes),
    line.block ? html('span', {class: 'heading'}, line.t) : other ? markChanges(line.t, other.t) : highlight(line.t));
}

const title = text => html('div', {class: 'title'}, text);
const note = text => html('p', {class: 'note'}, text);
const column = (heading, rows) => html('div', {class: 'code'}, title(heading), rows);
const listing = (heading, snapshot) => column(heading, chunks(linesOf(snapshot), row));

// Each view is given the function and the chosen step, which has the snapshots before and after it.

const assemblyOf = fn => column('Assembly and bytes', chunks(fn.code, row));

function diffView(fn, {before, after, prints}) {
  if (prints) return html('div', {class: 'columns'}, listing(levelOf(after), after), assemblyOf(fn));
  if (before === after) return listing(levelOf(after), after);
  return difference(`${levelOf(before)} before`, linesOf(before), `${levelOf(after)} after`, linesOf(after));
}

// difference shows the lines a and b side by side, each under its heading.
function difference(headingA, a, headingB, b) {
  const pairs = align(a.map(line => line.t), b.map(line => line.t)).map(([i, j]) => ({old: a[i], now: b[j]}));
  const isChanged = ({old, now}) => old?.t !== now?.t;
  const draw = pair => {
    const {old, now, folded} = pair;
    const unfold = ({target}) => {
      target.replaceWith(...chunks(folded, draw));
      $('view').focus({preventScroll: true}); // the button had it
    };
    if (folded) return html('button', {class: 'fold', click: unfold}, `${folded.length} unchanged lines`);
    return html('div', {class: 'pair'}, isChanged(pair) ? [row(old, 'removed', now), row(now, 'added', old)] : [row(old), row(now)]);
  };
  return html('div', {class: 'code'},
    html('div', {class: 'pair titles'}, title(headingA), title(headingB)),
    chunks(foldUnchanged(pairs, isChanged), draw));
}

const tooLarge = (n, what) => note(`There are ${n} ${what} here, which is too many to draw.`);

function graphView(fn, {after}) {
  if (after.blocks.length > MAX_GRAPH_NODES) return tooLarge(after.blocks.length, 'blocks');
  const code = listing(levelOf(after), after), {blocks} = after, index = new Map(blocks.map((b, i) => [b.name, i]));
  const show = block => {
    drawWhere(code, line => line.block === block.name);
    const label = [...code.querySelectorAll('[data-block]')].find(r => r.dataset.block === block.name);
    code.scrollTo({top: label.offsetTop - code.offsetTop - 40, behavior: 'smooth'});
  };
  const graph = drawGraph('Control-flow graph', blocks.map(b => ({
    lines: [b.name, `${b.header ? 'loop · ' : ''}${b.lines.length} instr`], edges: (b.succs ?? []).map(name => ({to: index.get(name)})),
    shade: Math.min(b.depth ?? 0, 4), header: b.header, click: () => show(b),
  })));
  return html('div', {class: 'columns'}, html('div', {}, title('Loops are shaded, and back edges dashed.'), graph), code);
}

// drawingView shows what the chosen pass drew, or else what the first to draw anything did.
function drawingView(fn, chosen) {
  const {pass, drawing, before} = chosen.drawing ? chosen : fn.steps.find(s => s.drawing) ?? {};
  if (!drawing) return note(`Nothing was drawn for ${fn.name}, but there is a drawing for ${firstDrawn().name}.`);
  if (drawing.nodes.length > MAX_GRAPH_NODES) return tooLarge(drawing.nodes.length, 'nodes');
  const graph = drawGraph(drawing.title, drawing.nodes.map(n => ({
    lines: n.Lines ?? [], edges: (n.Edges ?? []).map(e => ({to: e.To, label: e.Label})).filter(e => drawing.nodes[e.to]), shade: n.Marked ? 2 : 0,
  })), drawing.nodes.length < 8 ? 1.4 : 1);
  return html('div', {class: 'columns'}, html('div', {}, title(drawing.title), graph), listing(`${levelOf(before)} before ${pass}`, before));
}

// cacheView is a table with a row for each pass and a column for each analysis, in which a result's life is a bar.
function cacheView(fn, chosen) {
  const steps = fn.steps.filter(s => s === chosen || Object.values(s.analyses ?? {}).some(what => what !== 'preserved'));
  const names = [...new Set(steps.flatMap(s => Object.keys(s.analyses ?? {})))];
  const count = (name, what) => fn.steps.filter(s => s.analyses?.[name]?.startsWith(what)).length;
  const symbols = {computed: '●', reused: '○', invalidated: '✕', preserved: ''};
  const cell = (what = '') => html('td', {class: what, title: what.replace(' ', ', then ')}, what && what.split(' ').map(word => symbols[word]).join(''));
  return html('div', {},
    title('● computed   ○ reused from the cache   ✕ invalidated. A result is cached for as long as its bar lasts.'),
    html('table', {class: 'cache code'},
      html('thead', {}, html('tr', {}, html('th', {}), names.map(name =>
        html('th', {}, name, html('small', {}, `● ${count(name, 'computed')}  ○ ${count(name, 'reused')}`))))),
      html('tbody', {}, steps.map(s => html('tr', {class: s === chosen ? 'start' : undefined, click: () => go({step: fn.steps.indexOf(s)})},
        html('th', {}, s.pass), names.map(name => cell(s.analyses?.[name])))))));
}

function sourceView(fn, {after}) {
  const start = fn.snapshots[0].head.s, {lines} = page.files[fn.file];
  const source = Object.entries(lines).map(([number, t]) => ({t, s: Number(number)}));
  const draw = ({t, s}) => [
    s > 1 && lines[s - 1] === undefined && html('div', {class: 'row gap'}, '⋮'),
    html('div', {class: s === start ? 'row start' : 'row', 'data-source': s}, html('span', {class: 'number'}, String(s)), html('span', {class: 'text'}, t)),
  ];
  const pane = column(source.length > 0 ? `${fn.file}: choose a line` : 'The source was not found.', chunks(source, draw));
  drawWhere(pane, line => line.s === start);
  const stage = (machine, name) => {
    const snapshot = Boolean(after.machine) === machine ? after : fn.snapshots.findLast(s => Boolean(s.machine) === machine);
    return snapshot && listing(snapshot === after ? `${name[0].toUpperCase() + name.slice(1)} after this pass` : `Final ${name}`, snapshot);
  };
  return html('div', {class: 'columns'}, pane, stage(false, 'IR'), stage(true, 'machine IR'), fn.code && assemblyOf(fn));
}

function registersView(fn) {
  const allocation = fn.steps.find(s => s.allocation)?.allocation;
  if (!allocation) return note('This function did not reach the register allocator.');
  const ROW = 20, LANE = 44;
  const lines = linesOf(allocation.code).slice(1), rowOf = lines.flatMap((line, i) => line.block ? [] : [i]);
  const values = [...new Set(allocation.ranges.map(r => r.value))];
  const lanes = [...new Set(allocation.ranges.toSorted((a, b) => !b.spilled - !a.spilled || a.place.localeCompare(b.place, 'en', {numeric: true})).map(r => r.place))];
  const height = lines.length * ROW, x = lane => (lanes.indexOf(lane) + 0.5) * LANE;
  const bars = allocation.ranges.map(r => {
    const y = (rowOf[r.from] + 0.55) * ROW;
    return svg('g', {style: `--hue: ${values.indexOf(r.value) * 67 % 360}`},
      svg('title', {}, `${r.value} in ${r.place}`),
      svg('rect', {
        class: r.spilled ? 'range spilled' : 'range', x: x(r.place) - 14, y, width: 28, rx: 4,
        height: Math.max((rowOf[r.to] - rowOf[r.from] - 0.1) * ROW, 6),
      }),
      r.to > r.from && svg('text', {x: x(r.place), y: y + 12, 'text-anchor': 'middle', style: 'font-size: 9px; fill: black'}, r.value));
  });
  const width = lanes.length * LANE;
  return html('div', {class: 'ranges'},
    html('div', {class: 'corner'}, 'Dashed bars are in stack slots.'),
    svg('svg', {class: 'headings', width, height: 26}, lanes.map(lane =>
      svg('text', {x: x(lane), y: 18, 'text-anchor': 'middle', class: 'faint'}, lane))),
    html('div', {class: 'code'}, chunks(lines, row)),
    svg('svg', {width, height}, lanes.map(lane => svg('line', {class: 'lane', x1: x(lane), x2: x(lane), y1: 0, y2: height})), bars));
}

// A view may say when it isOffered, which other functions it needs unpacked, and that it ignoresStep.
const views = {
  diff: {name: 'Before and after', draw: diffView},
  graph: {name: 'Control flow', draw: graphView},
  cache: {name: 'Analysis cache', draw: cacheView},
  source: {name: 'Source to bytes', draw: sourceView},
  registers: {name: 'Registers', draw: registersView, ignoresStep: true},
  drawing: {draw: drawingView, isOffered: () => firstDrawn() !== undefined},
};

const firstDrawn = () => page.functions.find(fn => fn.drawn !== undefined);
const nameOfView = key => views[key].name ?? (firstDrawn().drawn || 'Drawing');
const viewKeys = () => Object.keys(views).filter(key => views[key].isOffered?.() ?? true);


// The state of the page is in its address, so that a link opens the same view.

const $ = id => document.getElementById(id);
let page, state = {};

// unpack gives a function its history, in which lines, blocks and snapshots have replaced their indices.
async function unpack(fn) {
  const bytes = Uint8Array.from(atob(fn.packed), c => c.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  const {steps, snapshots, lines, blocks, code} = await new Response(text).json();
  for (const block of blocks) block.lines = block.lines.map(i => lines[i]);
  for (const snapshot of [...snapshots, ...steps.flatMap(step => step.allocation?.code ?? [])]) {
    snapshot.head = lines[snapshot.head];
    snapshot.blocks = snapshot.blocks.map(i => blocks[i]);
  }
  steps.unshift({pass: 'input', isInput: true, after: 0});
  let before = snapshots[0];
  for (const step of steps) {
    step.before = before;
    step.after = snapshots[step.after];
    step.busy = step.isInput || step.before !== step.after || Boolean(step.remarks ?? step.drawing ?? step.removed ?? step.prints);
    step.growth = before.machine === step.after.machine && before !== step.after ? sizeOf(step.after) - sizeOf(before) : 0;
    before = step.after;
  }
  Object.assign(fn, {steps, snapshots, code});
}

const unpacked = fn => fn.unpacking ??= unpack(fn);
const readQuery = () => new URLSearchParams(location.hash.slice(1));

// chosenFunction is the one that the address names, or else that of the user's own to which most happens.
function chosenFunction() {
  const name = readQuery().get('function'), own = page.functions.filter(fn => !fn.inHeader);
  const busiest = (own.length > 0 ? own : page.functions).reduce((most, fn) => fn.changes > most.changes ? fn : most);
  return page.functions.find(fn => fn.name === name) ?? busiest;
}

function readState(fn) {
  const query = readQuery();
  // A link written by hand may give a pass's name for its number.
  const wanted = query.get('step'), view = query.get('view');
  const step = /^\d+$/.test(wanted) ? Number(wanted) : fn.steps.findIndex(s => s.busy && s.pass === wanted);
  const missing = [
    query.has('function') && fn.name !== query.get('function') && `function '${query.get('function')}'`,
    wanted !== null && !fn.steps[step] && `step '${wanted}' that changes ${fn.name}`,
    view !== null && !viewKeys().includes(view) && `view '${view}'`,
  ].find(Boolean);
  return {fn, missing, step: fn.steps[step] ? step : 0, view: viewKeys().includes(view) ? view : 'diff', line: Number(query.get('line')) || 0, all: query.has('all')};
}

const addressOf = ({fn, step, view, line, all}) => '#' + new URLSearchParams({function: fn.name, step, view, ...line && {line}, ...all && {all: 1}});

// go makes a choice, which Back undoes. A run of steps by the keyboard counts as one.
function go(change, byKey = false) {
  const address = addressOf({...state, ...change});
  if (byKey && history.state?.byKey) history.replaceState({byKey}, '', address);
  else history.pushState({byKey}, '', address);
  render();
}

const isMidend = stage => stage.name.startsWith('Midend');
const isListed = i => state.all || state.fn.steps[i].busy || i === state.step;

function drawPipeline() {
  const root = html('div', {}), boxes = new Map();
  const boxOf = index => {
    if (!boxes.has(index)) {
      const {name, parent} = page.managers[index];
      const kind = parent >= 0 ? 'manager' : isMidend(page.managers[index]) ? 'stage' : 'stage backend';
      boxes.set(index, html('div', {class: kind}, html('div', {class: 'label'}, parent >= 0 ? name + ' pass manager' : name)));
      (parent >= 0 ? boxOf(parent) : root).append(boxes.get(index));
    }
    return boxes.get(index);
  };
  let part;
  state.fn.steps.forEach((step, i) => {
    if (!isListed(i)) return;
    const info = page.passes[step.pass] ?? {}, box = step.isInput ? root : boxOf(step.manager);
    if (info.part && info.part !== part && box.closest('.backend')) box.append(html('div', {class: 'part'}, part = info.part));
    const {growth} = step;
    box.append(html('button', {
      class: step.busy ? 'pass' : 'pass idle', style: step.isInput ? '--accent: var(--faint); margin-bottom: 0.4rem' : undefined,
      'data-step': i, title: info.description, click: () => go({step: i}),
    }, step.pass, step.removed ? html('small', {}, 'removed') : growth && html('small', {}, (growth > 0 ? '+' : '−') + Math.abs(growth))));
  });
  $('pipeline').replaceChildren(root);
}

function markStep(isFirst) {
  const button = $('pipeline').querySelector(`[data-step="${state.step}"]`);
  $('pipeline').querySelector('[aria-current]')?.removeAttribute('aria-current');
  button.ariaCurrent = true;
  // Only the list scrolls. scrollIntoView would move the window too, where that is longer than the screen.
  const list = $('pipeline').getBoundingClientRect(), chosen = button.getBoundingClientRect();
  const overhang = Math.min(chosen.top - list.top, 0) + Math.max(chosen.bottom - list.bottom, 0);
  $('pipeline').scrollTop += isFirst ? chosen.top - list.top - list.height / 2 : overhang;
}

function drawSummary(step) {
  const chips = (caption, list) => list.length > 0 && html('p', {}, html('span', {class: 'caption'}, caption), list);
  const time = step.micros < 1000 ? `${step.micros} µs` : `${(step.micros / 1000).toFixed(1)} ms`;
  const outcome = step.skipped ? 'skipped' : step.removed ? `${time} · removes the function` : step.before === step.after && !step.prints ? `${time} · no change` : time;
  const facts = [step.unit && `on ${step.unit}`, !step.isInput && outcome, `${sizeOf(step.after)} instructions`];
  $('summary').replaceChildren(html('div', {},
    state.missing && html('p', {class: 'remark missed', role: 'alert'}, `This page has no ${state.missing}. It shows ${state.fn.name} at ${step.pass}.`),
    html('h2', {}, html('code', {}, step.pass), html('small', {}, facts.filter(Boolean).join(' · '))),
    html('p', {}, step.isInput ? 'The function as it was first seen' : page.passes[step.pass]?.description),
    chips('Analysis cache', Object.entries(step.analyses ?? {}).map(([name, what]) =>
      html('span', {class: `chip ${what}`}, html('b', {}, name), ' ' + what.replace(' ', ', then ')))),
    chips('Statistics', Object.entries(step.counts ?? {}).map(([what, n]) => html('span', {class: 'chip'}, html('b', {}, String(n)), ' ' + what))),
    (step.remarks ?? []).map(r => html('p', {class: r.missed ? 'remark missed' : 'remark'},
      html('span', {class: 'caption'}, r.source ? `Line ${r.source}` : 'Remark'), r.text))));
}

// reveal scrolls each pane to its first row of interest, unless one is in sight.
function reveal(selector) {
  const columns = $('view').querySelectorAll('.columns > *');
  for (const pane of columns.length > 0 ? columns : [$('view')]) {
    const box = pane.getBoundingClientRect(), tops = [...pane.querySelectorAll(selector)].map(r => r.getBoundingClientRect().top);
    const clearFrom = pane.querySelector('.title')?.getBoundingClientRect().bottom ?? box.top;
    if (tops.length > 0 && !tops.some(top => top >= clearFrom && top < box.bottom - 20)) pane.scrollTop += tops[0] - box.top - box.height / 4;
  }
}

function render() {
  if (!page?.functions) return;
  const fn = chosenFunction(), packed = [fn, ...views[readQuery().get('view')]?.needs?.(fn) ?? []].find(f => !f.steps);
  if (packed) return unpacked(packed).then(render); // by which time another may have been chosen
  const previous = state, focused = document.activeElement.closest('#tabs, #pipeline');
  state = readState(fn);
  const {view, line} = state, step = fn.steps[state.step];
  $('function').value = fn.name;
  $('all').checked = state.all;
  $('tabs').replaceChildren(...viewKeys().map(key =>
    html('button', {'aria-current': key === view, 'data-view': key, click: () => go({view: key})}, nameOfView(key))));
  // A pass that changed nothing is listed only while it is chosen, unless all are.
  const isSameList = fn === previous.fn && state.all === previous.all && (state.all || step.busy && fn.steps[previous.step].busy);
  if (!isSameList) drawPipeline();
  drawSummary(step);
  if (fn !== previous.fn || view !== previous.view || state.step !== previous.step && !views[view].ignoresStep) {
    const top = view === 'cache' && previous.view === view ? $('view').scrollTop : 0;
    watcher.disconnect();
    $('view').replaceChildren(views[view].draw(fn, step));
    $('view').scrollTop = top;
    reveal('.added, .removed, .start');
  }
  markStep(fn !== previous.fn); // this measures the page, so it waits until the view has changed
  focused?.querySelector('[aria-current="true"]').focus({preventScroll: true}); // its button may have been made anew
  markChosen($('view'));
  if (view === 'source' && line) {
    for (const pane of $('view').querySelectorAll('.columns > *')) drawWhere(pane, item => item.s === line);
    reveal('.chosen');
  }
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || !state.fn || event.target.matches('select, textarea, [type="text"]')) return;
  const down = {ArrowDown: 1, ArrowUp: -1}[event.key], right = {ArrowRight: 1, ArrowLeft: -1}[event.key];
  if (down) {
    let step = state.step + down;
    while (state.fn.steps[step] && !isListed(step)) step += down;
    if (state.fn.steps[step]) go({step}, true);
  } else if (right) {
    const keys = viewKeys();
    go({view: keys.at((keys.indexOf(state.view) + right) % keys.length)});
  } else {
    return;
  }
  event.preventDefault();
}

// show makes the page show what a recorder gathered.
function show(data) {
  page = data;
  $('function').replaceChildren(...Map.groupBy(page.functions ?? [], fn => fn.file).entries().map(([label, functions]) =>
    html('optgroup', {label}, functions.map(fn => html('option', {value: fn.name}, fn.name)))));
  $('omitted').replaceChildren(page.omitted ? html('details', {},
    html('summary', {}, `${page.omitted.length} functions are left out, to keep the page small`),
    html('p', {}, 'Name one with --explore-func=NAME: ' + page.omitted.join(', '))) : '');
  if (page.functions) return render();
  state = {};
  for (const id of ['tabs', 'pipeline', 'summary']) $(id).replaceChildren();
  $('view').replaceChildren(note('There is no function to show.'));
}

$('function').addEventListener('change', e => go({fn: page.functions.find(fn => fn.name === e.target.value), step: 0, line: 0}));
$('all').addEventListener('change', e => state.fn && go({all: e.target.checked}));
$('view').addEventListener('click', e => {
  const line = Number(e.target.closest('[data-source]')?.dataset.source);
  if (line) go({line: line === state.line ? 0 : line});
});
addEventListener('keydown', onKey);
addEventListener('hashchange', render);
$('theme').addEventListener('click', () => {
  const {style} = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
});

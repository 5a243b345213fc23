
const page = JSON.parse(document.getElementById('data').textContent);

// Past these sizes a view shows a part, so that the page stays quick.
const MAX_GRAPH_BLOCKS = 1000, SOURCE_CONTEXT = 2000;

const blocksOf = snapshot => snapshot.blocks.map(i => page.blocks[i]);
const sizeOf = snapshot => blocksOf(snapshot).reduce((n, b) => n + b.lines.length, 0);
const levelOf = snapshot => snapshot.machine ? 'machine IR' : 'IR';

// linesOf returns the text of a snapshot, as {t, s} for text and source line.
function linesOf(snapshot) {
  const body = blocksOf(snapshot).flatMap(b => [
    {t: b.name + ':', block: b.name},
    ...b.lines.map(i => ({t: '  ' + page.lines[i].t, s: page.lines[i].s})),
  ]);
  return [page.lines[snapshot.head], ...body];
}

function row(line, kind = '') {
  if (!line) return html('div', {class: 'row'});
  return html('div', {class: `row ${kind}`, 'data-source': line.s, 'data-block': line.block, title: line.decoded},
    line.bytes && html('span', {class: 'bytes'}, line.bytes),
    line.block ? html('span', {class: 'heading'}, line.t) : highlight(line.t));
}

const title = text => html('div', {class: 'title'}, text);
const note = text => html('p', {class: 'note'}, text);
const column = (heading, rows) => html('div', {class: 'code'}, title(heading), rows);
const listing = (heading, snapshot) => column(heading, linesOf(snapshot).map(line => row(line)));

// Each view is given the function and the chosen step, which has the snapshots before and after it.

function diffView(fn, {before, after}) {
  if (before === after) return listing(levelOf(after), after);
  const a = linesOf(before), b = linesOf(after);
  const rows = align(a.map(line => line.t), b.map(line => line.t)).map(([i, j]) => {
    const same = a[i]?.t === b[j]?.t;
    return [row(a[i], same ? '' : 'removed'), row(b[j], same ? '' : 'added')];
  });
  return html('div', {class: 'diff code'}, title(`${levelOf(before)} before`), title(`${levelOf(after)} after`), rows);
}

function graphView(fn, {after}) {
  if (after.blocks.length > MAX_GRAPH_BLOCKS) return note(`The function has ${after.blocks.length} blocks here, which is too many to draw.`);
  const code = listing(levelOf(after), after);
  const show = block => {
    const label = [...code.querySelectorAll('[data-block]')].find(r => r.dataset.block === block.name);
    code.scrollTo({top: label.offsetTop - code.offsetTop - 40, behavior: 'smooth'});
  };
  const legend = title('Control flow. Loops are shaded, and back edges dashed.');
  return html('div', {class: 'columns'}, html('div', {}, legend, drawGraph(blocksOf(after), show)), code);
}

function sourceView(fn, {after}) {
  const start = page.lines[fn.snapshots[0].head].s ?? 1, first = Math.max(start - SOURCE_CONTEXT, 0);
  const source = page.source.slice(first, start + SOURCE_CONTEXT).map((text, i) =>
    html('div', {class: first + i + 1 === start ? 'row start' : 'row', 'data-source': first + i + 1},
      html('span', {class: 'number'}, String(first + i + 1)), text));
  const stage = (machine, name) => {
    const snapshot = Boolean(after.machine) === machine ? after : fn.snapshots.findLast(s => Boolean(s.machine) === machine);
    return snapshot && listing(snapshot === after ? `${name} after this pass` : `Final ${name}`, snapshot);
  };
  return html('div', {class: 'columns'},
    column('Source. Choose a line.', source), stage(false, 'IR'), stage(true, 'machine IR'),
    fn.code && column('Assembly and bytes', fn.code.map(line => row(line))));
}

function registersView(fn) {
  const allocation = fn.steps.find(s => s.allocation)?.allocation;
  if (!allocation) return note('This function did not reach the register allocator.');
  const ROW = 20, LANE = 38, TOP = 26;
  const lines = linesOf(allocation.code).slice(1), rowOf = lines.flatMap((line, i) => line.block ? [] : [i]);
  const values = [...new Set(allocation.ranges.map(r => r.value))];
  const laneOf = r => r.place || r.value;
  const lanes = [...new Set(allocation.ranges.toSorted((a, b) => !a.place - !b.place).map(laneOf))];
  const height = TOP + lines.length * ROW, x = lane => (lanes.indexOf(lane) + 0.5) * LANE;
  const bars = allocation.ranges.map(r => {
    const y = TOP + (rowOf[r.from] + 0.55) * ROW;
    return svg('g', {style: `--hue: ${values.indexOf(r.value) * 67 % 360}`},
      svg('title', {}, `${r.value} ${r.place ? 'in ' + r.place : 'on the stack'}`),
      svg('rect', {
        class: r.place ? 'range' : 'range spilled', x: x(laneOf(r)) - 14, y, width: 28, rx: 4,
        height: Math.max((rowOf[r.to] - rowOf[r.from] - 0.1) * ROW, 6),
      }),
      r.to > r.from && svg('text', {x: x(laneOf(r)), y: y + 12, 'text-anchor': 'middle', style: 'font-size: 9px; fill: black'}, r.value));
  });
  return html('div', {},
    title('Where each value lives, beside the code that the allocator was given. Dashed bars are spilled to the stack.'),
    html('div', {class: 'ranges'},
      svg('svg', {width: lanes.length * LANE, height}, lanes.map(lane => [
        svg('line', {class: 'lane', x1: x(lane), x2: x(lane), y1: TOP, y2: height}),
        svg('text', {x: x(lane), y: 18, 'text-anchor': 'middle', class: 'faint'}, values.includes(lane) ? 'stack' : lane),
      ]), bars),
      html('div', {class: 'code', style: `padding-top: ${TOP}px`}, lines.map(line => row(line)))));
}

const views = {
  diff: {name: 'Before and after', draw: diffView},
  graph: {name: 'Graph', draw: graphView},
  source: {name: 'Source to bytes', draw: sourceView},
  registers: {name: 'Registers', draw: registersView},
};

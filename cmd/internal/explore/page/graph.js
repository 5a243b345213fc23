
// The control-flow graph is drawn in layers (Sugiyama, Tagawa and Toda, 1981):
// back edges are turned round, each block goes below its predecessors, and an
// edge that skips layers gets a waypoint in each.

const NODE_HEIGHT = 38, LAYER_HEIGHT = 74, NODE_GAP = 20, CHAR_WIDTH = 7.3;

// reversePostorder also takes in the blocks that the entry does not reach.
function reversePostorder(nodes) {
  const seen = new Set();
  return nodes.flatMap(root => {
    if (seen.has(root)) return [];
    seen.add(root);
    const order = [], stack = [[root, [...root.succs]]];
    while (stack.length > 0) {
      const next = stack.at(-1)[1].pop();
      if (!next) order.push(stack.pop()[0]);
      else if (!seen.has(next)) seen.add(next), stack.push([next, [...next.succs]]);
    }
    return order.reverse();
  });
}

function layOut(blocks) {
  const newNode = (block, width, layer) => ({block, width, layer, above: [], below: []});
  const byName = new Map(blocks.map(b => [b.name, newNode(b, Math.max(b.name.length, 12) * CHAR_WIDTH + 16, 0)]));
  for (const n of byName.values()) n.succs = [...new Set(n.block.succs)].map(name => byName.get(name));
  const nodes = reversePostorder([...byName.values()]), layers = [];
  const add = n => ((layers[n.layer] ??= []).push(n), n);
  nodes.forEach((n, i) => n.order = i);
  for (const n of nodes) {
    for (const s of n.succs) if (s.order > n.order) s.layer = Math.max(s.layer, n.layer + 1);
    add(n);
  }
  const edges = nodes.flatMap(n => n.succs.map(s => {
    const back = s.order <= n.order, [top, bottom] = back ? [s, n] : [n, s], points = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) points.push(add(newNode(null, 0, layer)));
    points.push(bottom);
    if (top !== bottom) points.slice(1).forEach((p, i) => (p.above.push(points[i]), points[i].below.push(p)));
    return {back, points};
  }));
  layers.forEach(layer => place(layer, 'above'));
  for (let sweep = 0; sweep < 4; sweep++) {
    layers.toReversed().forEach(layer => place(layer, 'below'));
    layers.forEach(layer => place(layer, 'above'));
  }
  return {nodes, edges, all: layers.flat(), height: layers.length * LAYER_HEIGHT};
}

// place puts each node of a layer as near the mean of its neighbours as the others allow.
function place(layer, side) {
  const mean = list => list.reduce((sum, x) => sum + x, 0) / list.length;
  for (const n of layer) n.wish = n[side].length > 0 ? mean(n[side].map(m => m.x ?? 0)) : n.x ?? 0;
  layer.sort((m, n) => m.wish - n.wish);
  let right = -Infinity;
  for (const n of layer) {
    n.x = Math.max(n.wish, right + NODE_GAP + n.width / 2);
    right = n.x + n.width / 2;
  }
  const drift = mean(layer.map(n => n.x - n.wish));
  for (const n of layer) n.x -= drift;
}

function edgePath({back, points}) {
  const [first] = points, top = n => n.layer * LAYER_HEIGHT;
  if (first === points.at(-1)) return `M${first.x + first.width / 2},${top(first) + 28} c34,22 34,-40 0,-18`;
  const x = n => n.x + (back ? n.width / 3 : 0);
  const stops = points.flatMap(n => [[x(n), top(n)], [x(n), top(n) + NODE_HEIGHT]]).slice(1, -1);
  if (back) stops.reverse();
  return stops.map(([x1, y1], i) => {
    if (i === 0) return `M${x1},${y1}`;
    const [x0, y0] = stops[i - 1], middle = (y0 + y1) / 2;
    return `C${x0},${middle} ${x1},${middle} ${x1},${y1}`;
  }).join(' ');
}

function drawGraph(blocks, choose) {
  const {nodes, edges, all, height} = layOut(blocks);
  const left = all.reduce((x, n) => Math.min(x, n.x - n.width / 2), 0) - 10;
  const width = all.reduce((x, n) => Math.max(x, n.x + n.width / 2), 0) + 40 - left;
  return svg('svg', {viewBox: `${left} -4 ${width} ${height}`, style: `width: ${width / 14}rem`, role: 'img', 'aria-label': 'Control-flow graph'},
    svg('marker', {id: 'arrow', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: 'auto'}, svg('path', {d: 'M0,0 8,4 0,8'})),
    edges.map(e => svg('path', {class: e.back ? 'edge back' : 'edge', d: edgePath(e)})),
    nodes.map(({block, x, width, layer}) => svg('g', {
      class: block.header ? 'node header' : 'node', style: `--depth: ${Math.min(block.depth ?? 0, 4)}`,
      transform: `translate(${x} ${layer * LAYER_HEIGHT})`, click: () => choose(block),
    },
    svg('rect', {x: -width / 2, width, height: NODE_HEIGHT, rx: 6}),
    svg('text', {y: 16, 'text-anchor': 'middle'}, block.name),
    svg('text', {y: 30, 'text-anchor': 'middle', class: 'faint'}, `${block.header ? 'loop · ' : ''}${block.lines.length} instr`))));
}

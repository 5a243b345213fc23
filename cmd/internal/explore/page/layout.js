
// A graph is drawn in layers (Sugiyama, Tagawa and Toda, 1981): back edges are
// turned round, each node goes below its predecessors, and an edge that skips
// layers gets a waypoint in each.

const LAYER_GAP = 36, NODE_GAP = 24, LOOP_WIDTH = 50;

// reversePostorder starts from each node that no earlier one reaches. A later start may lead to an earlier one's nodes, so it goes first.
function reversePostorder(nodes) {
  const seen = new Set();
  return nodes.map(root => {
    if (seen.has(root)) return [];
    seen.add(root);
    const order = [], stack = [[root, [...root.succs]]];
    while (stack.length > 0) {
      const next = stack.at(-1)[1].pop();
      if (!next) order.push(stack.pop()[0]);
      else if (!seen.has(next)) seen.add(next), stack.push([next, [...next.succs]]);
    }
    return order.reverse();
  }).reverse().flat();
}

// layOut gives each node, which has a width, a height and links {to}, the x of its middle and the y of its top.
function layOut(given) {
  for (const n of given) Object.assign(n, {layer: 0, above: [], below: [], succs: n.links.map(link => link.to)});
  const nodes = reversePostorder(given), layers = [];
  const add = n => ((layers[n.layer] ??= []).push(n), n);
  nodes.forEach((n, i) => n.order = i);
  for (const n of nodes) {
    for (const s of n.succs) if (s.order > n.order) s.layer = Math.max(s.layer, n.layer + 1);
    add(n);
  }
  const edges = nodes.flatMap(n => n.links.map(({to, label}) => {
    const back = to.order <= n.order, [top, bottom] = back ? [to, n] : [n, to], points = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) points.push(add({layer, width: 0, height: 0, above: [], below: []}));
    points.push(bottom);
    if (top !== bottom) points.slice(1).forEach((p, i) => (p.above.push(points[i]), points[i].below.push(p)));
    return {back, points, label};
  }));
  layers.forEach(layer => place(layer, 'above'));
  for (let sweep = 0; sweep < 4; sweep++) {
    layers.toReversed().forEach(layer => place(layer, 'below'));
    layers.forEach(layer => place(layer, 'above'));
  }
  let y = 0;
  for (const layer of layers) {
    const height = layer.reduce((most, n) => Math.max(most, n.height), 0);
    for (const n of layer) Object.assign(n, {y, height});
    y += height + LAYER_GAP;
  }
  return {edges, all: layers.flat(), height: y};
}

// place puts each node of a layer as near the mean of its neighbours as the others allow.
function place(layer, side) {
  const mean = list => list.reduce((sum, x) => sum + x, 0) / list.length;
  for (const n of layer) n.wish = n[side].length > 0 ? mean(n[side].map(m => m.x ?? 0)) : n.x ?? 0;
  layer.sort((m, n) => m.wish - n.wish);
  let right = -Infinity;
  for (const n of layer) {
    n.x = Math.max(n.wish, right + NODE_GAP + n.width / 2);
    right = n.x + n.width / 2 + (n.succs?.includes(n) ? LOOP_WIDTH : 0);
  }
  const drift = mean(layer.map(n => n.x - n.wish));
  for (const n of layer) n.x -= drift;
}

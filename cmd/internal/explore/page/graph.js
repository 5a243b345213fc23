
const CHAR_WIDTH = 7.3, LINE_HEIGHT = 14;

// route returns an edge's path, and a place for its label.
function route({back, points}) {
  const [first] = points;
  if (first === points.at(-1)) {
    const x = first.x + first.width / 2, y = first.y + first.height / 2;
    return {d: `M${x},${y + 9} c34,22 34,-40 0,-18`, x: x + 29, y: y + 4};
  }
  const x = n => n.x + (back ? n.width / 3 : 0);
  const stops = points.flatMap(n => [[x(n), n.y], [x(n), n.y + n.height]]).slice(1, -1);
  if (back) stops.reverse();
  const d = stops.map(([x1, y1], i) => {
    if (i === 0) return `M${x1},${y1}`;
    const [x0, y0] = stops[i - 1], middle = (y0 + y1) / 2;
    return `C${x0},${middle} ${x1},${middle} ${x1},${y1}`;
  }).join(' ');
  return {d, x: (stops[0][0] + stops[1][0]) / 2 + 4, y: (stops[0][1] + stops[1][1]) / 2};
}

// drawGraph draws nodes {lines, edges: [{to, label}], shade, header, click}, where to is an index.
function drawGraph(title, given, scale = 1) {
  const nodes = given.map(n => ({
    ...n, width: Math.max(12, ...n.lines.map(line => line.length)) * CHAR_WIDTH + 16, height: n.lines.length * LINE_HEIGHT + 10,
  }));
  for (const n of nodes) {
    // Parallel edges are drawn as one.
    n.links = [...Map.groupBy(n.edges, e => e.to)].map(([to, edges]) => ({to: nodes[to], label: edges.map(e => e.label ?? '').join(' ').trim()}));
  }
  const {edges, all, height} = layOut(nodes);
  const left = all.reduce((x, n) => Math.min(x, n.x - n.width / 2), 0) - 10;
  const width = all.reduce((x, n) => Math.max(x, n.x + n.width / 2), 0) + 2 * LOOP_WIDTH - left;
  return svg('svg', {viewBox: `${left} -4 ${width} ${height}`, style: `width: ${scale * width / 14}rem`, role: 'img', 'aria-label': title},
    svg('marker', {id: 'arrow', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: 'auto'}, svg('path', {d: 'M0,0 8,4 0,8'})),
    edges.map(e => {
      const {d, x, y} = route(e);
      return [svg('path', {class: e.back ? 'edge back' : 'edge', d}), e.label && svg('text', {x, y, class: 'faint'}, e.label)];
    }),
    nodes.map(n => svg('g', {class: n.header ? 'node header' : 'node', style: `--depth: ${n.shade}`, transform: `translate(${n.x} ${n.y})`, click: n.click},
      svg('rect', {x: -n.width / 2, width: n.width, height: n.height, rx: 6}),
      n.lines.map((line, i) => svg('text', {y: 16 + i * LINE_HEIGHT, 'text-anchor': 'middle', class: i > 0 ? 'faint' : undefined}, line)))));
}

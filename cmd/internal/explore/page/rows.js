
// A long text is drawn a chunk at a time, as it comes into sight.

const CHUNK_ROWS = 50, CONTEXT_ROWS = 3;

const undrawn = new WeakMap();
const watcher = new IntersectionObserver(entries => entries.forEach(e => e.isIntersecting && drawChunk(e.target)));

function drawChunk(chunk) {
  if (!undrawn.has(chunk)) return;
  const {items, draw} = undrawn.get(chunk);
  undrawn.delete(chunk);
  watcher.unobserve(chunk);
  chunk.style.height = '';
  fill(chunk, {}, items.map(item => draw(item)));
  markChosen(chunk);
}

// chunks returns elements that will hold what draw makes of each item. Only the first does so yet.
function chunks(items, draw) {
  const all = [];
  for (let i = 0; i < items.length; i += CHUNK_ROWS) {
    const part = items.slice(i, i + CHUNK_ROWS), chunk = html('div', {class: 'chunk', style: `height: ${part.length}lh`});
    undrawn.set(chunk, {items: part, draw});
    watcher.observe(chunk);
    all.push(chunk);
  }
  if (all.length > 0) drawChunk(all[0]);
  return all;
}

// drawWhere draws the first chunk within pane that has a wanted item, so that its row can be scrolled to.
function drawWhere(pane, isWanted) {
  drawChunk([...pane.querySelectorAll('.chunk')].find(chunk => undrawn.get(chunk)?.items.some(isWanted)));
}

function markChosen(pane) {
  for (const r of pane.querySelectorAll('[data-source]')) r.classList.toggle('chosen', Number(r.dataset.source) === state.line);
}

// foldUnchanged replaces each run of items that is far from any change by one, {folded: run}.
function foldUnchanged(items, isChanged) {
  const isNear = items.map(() => false);
  items.forEach((item, i) => {
    if (isChanged(item)) isNear.fill(true, Math.max(i - CONTEXT_ROWS, 0), i + CONTEXT_ROWS + 1);
  });
  const kept = [];
  items.forEach((item, i) => {
    if (isNear[i]) kept.push(item);
    else if (kept.at(-1)?.folded) kept.at(-1).folded.push(item);
    else kept.push({folded: [item]});
  });
  return kept.flatMap(item => item.folded?.length <= CONTEXT_ROWS ? item.folded : [item]);
}

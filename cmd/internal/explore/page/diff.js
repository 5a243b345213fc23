
// align pairs the lines of two texts as [i, j], with -1 for a line that the other lacks.
// It is Bram Cohen's patience diff: it matches the lines that both have exactly
// once, keeps the longest run of those that is in order, and recurses between them.
function align(a, b) {
  const pairs = [];
  const between = (i, iEnd, j, jEnd) => {
    while (i < iEnd && j < jEnd && a[i] === b[j]) pairs.push([i++, j++]);
    let tail = 0;
    while (i < iEnd && j < jEnd && a[iEnd - 1] === b[jEnd - 1]) iEnd--, jEnd--, tail++;
    const anchors = longestIncreasing(uniqueMatches(a, i, iEnd, b, j, jEnd));
    for (const [x, y] of anchors) {
      between(i, x, j, y);
      pairs.push([x, y]);
      [i, j] = [x + 1, y + 1];
    }
    if (anchors.length > 0) between(i, iEnd, j, jEnd);
    else while (i < iEnd || j < jEnd) pairs.push([i < iEnd ? i++ : -1, j < jEnd ? j++ : -1]);
    for (let k = 0; k < tail; k++) pairs.push([iEnd + k, jEnd + k]);
  };
  between(0, a.length, 0, b.length);
  return pairs;
}

function uniqueMatches(a, i, iEnd, b, j, jEnd) {
  const places = (lines, from, to) => {
    const place = new Map();
    for (let k = from; k < to; k++) place.set(lines[k], place.has(lines[k]) ? -1 : k);
    return place;
  };
  const inB = places(b, j, jEnd);
  return [...places(a, i, iEnd)].map(([text, x]) => [x, inB.get(text)]).filter(([x, y]) => x >= 0 && y >= 0);
}

function longestIncreasing(matches) {
  const piles = [];
  for (const match of matches) {
    let at = piles.length;
    while (at > 0 && piles[at - 1].match[1] > match[1]) at--;
    piles[at] = {match, previous: piles[at - 1]};
  }
  const run = [];
  for (let top = piles.at(-1); top; top = top.previous) run.push(top.match);
  return run.reverse();
}

// markChanges highlights a line, and marks the words that the other lacks, unless that is most of them.
function markChanges(text, other) {
  const split = line => line.split(/([\s,()[\]]+)/), words = split(text), kept = new Set(split(other));
  const isNew = (word, i) => i % 2 === 0 && word !== '' && !kept.has(word);
  if (words.filter(isNew).length > words.length / 5) return highlight(text);
  return words.map((word, i) => isNew(word, i) ? html('mark', {}, highlight(word)) : highlight(word));
}

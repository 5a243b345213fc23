
// align pairs the lines of two texts as [i, j], with -1 for a line that the other lacks.
// It is Bram Cohen's patience diff: it matches the lines that both have exactly
// once, keeps the longest run of those that is in order, and recurses between them.
function align(a, b) {
  const pairs = [];
  const between = (i, iEnd, j, jEnd) => {
    while (i < iEnd && j < jEnd && a[i] === b[j]) pairs.push([i++, j++]);
    let tail = 0;
    while (i < iEnd && j < jEnd && a[iEnd - 1] === b[jEnd - 1]) iEnd--, jEnd--, tail++;
    const anchors = i < iEnd && j < jEnd ? longestIncreasing(uniqueMatches(a, i, iEnd, b, j, jEnd)) : [];
    for (const [x, y] of anchors) {
      if (i < x || j < y) between(i, x, j, y);
      pairs.push([x, y]);
      i = x + 1;
      j = y + 1;
    }
    if (anchors.length > 0) between(i, iEnd, j, jEnd);
    else while (i < iEnd || j < jEnd) pairs.push([i < iEnd ? i++ : -1, j < jEnd ? j++ : -1]);
    for (let k = 0; k < tail; k++) pairs.push([iEnd + k, jEnd + k]);
  };
  between(0, a.length, 0, b.length);
  return pairs;
}

function uniqueMatches(a, i, iEnd, b, j, jEnd) {
  const NOWHERE = -1, TWICE = -2, places = new Map(); // for each text of a, where it is in a and in b
  for (let x = i; x < iEnd; x++) {
    const place = places.get(a[x]);
    if (place) place[0] = TWICE;
    else places.set(a[x], [x, NOWHERE]);
  }
  for (let y = j; y < jEnd; y++) {
    const place = places.get(b[y]);
    if (place) place[1] = place[1] === NOWHERE ? y : TWICE;
  }
  return [...places.values()].filter(([x, y]) => x >= 0 && y >= 0);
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

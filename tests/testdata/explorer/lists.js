function read({all, text, expect}) {
  expect(text('#tabs').includes('Points-to graph'), 'the points-to graph has a tab');
  const pooled = all('svg .node').filter(n => n.textContent.includes('heap') && n.getAttribute('style') !== '--depth: 0');
  expect(pooled.length === 2 && all('.edge').length === 2, 'two lists have a pool each');
  expect(pooled.every(n => n.textContent.match(/%\w+/g).every(name => text('.code').includes(name + ' ='))), 'the graph names values as the code does');

  location.hash = 'function=cons.pooled&view=source';
  dispatchEvent(new Event('hashchange'));
  expect(all('#function')[0].value === 'cons.pooled', 'a function that a pass made is shown');
  expect(text('.row').includes('malloc(sizeof *n)'), 'a function is shown beside its own file');
}

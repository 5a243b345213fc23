function read({all, text, press, expect}) {
  expect(all('#function')[0].value === 'histogram' && all('svg .node').length > 5, 'the link opens the graph of histogram');
  expect(all('.node.header').length === 2 && all('.edge.back').length === 2, 'both loops are marked');

  press('ArrowLeft');
  const passes = all('.pass').map(() => (press('ArrowDown'), text('#summary code')));
  expect(passes.includes('inline') && passes.includes('regalloc'), 'the keys reach passes of both stages');
  expect(all('.stage').length === 2 && text('.stage.backend').includes('machine-function'), 'the back end is set apart');

  all('.pass').find(p => p.firstChild.textContent === 'sroa').click();
  expect(text('.removed').includes('alloca') && text('.added').includes('phi'), 'the diff shows what sroa did');
  expect(text('.chip.computed').includes('domtree'), 'the cache shows that sroa computed the dominators');
  expect(text('mark') !== '', 'changed words are marked');
  expect(text('.part') === 'ISel passes\nCore ISel\nMachine passes\nAsm printer', 'the back end has its stages');
  const busy = all('.pass').length;
  all('#all')[0].click();
  expect(all('.pass').length > busy && all('.pass.idle').length > 0, 'idle passes can be shown');

  all('[data-view="cache"]')[0].click();
  expect(text('.cache thead').includes('domtree') && all('td.reused').length > 5 && all('td.invalidated').length > 5, 'the cache has a history');
  all('.cache tbody th').find(th => th.textContent === 'licm').click();
  expect(text('#summary code') === 'licm', 'a row of that leads to its pass');

  all('[data-view="source"]')[0].click();
  all('.row').find(r => r.textContent.includes('printf("<script>%d clipped<\/script>')).click();
  const [, ir, machine, assembly] = all('.columns > *').map(c => [...c.querySelectorAll('.chosen')].map(r => r.textContent).join('\n'));
  expect(/call .*@printf/.test(ir) && /CALL.*printf/.test(machine) && /e8 00 00 00 00 +call printf/.test(assembly), 'a line leads to its bytes');
  expect(location.hash.includes('line='), 'the address holds the chosen line');

  press('ArrowRight');
  expect(all('.range').length > 10 && text('svg').includes('rdi'), 'live ranges are drawn');

  location.hash = 'function=clamp&step=globaldce';
  dispatchEvent(new Event('hashchange'));
  expect(text('#summary').includes('removes the function'), 'the end of an inlined function is shown');
}

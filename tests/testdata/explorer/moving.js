function read({all, text, press, expect}) {
  expect(text('[role="alert"]').includes("no function 'absent'"), 'a link to a missing function says so');
  const choose = selector => (all(selector)[0].focus(), all(selector)[0].click());
  const pass = name => all('.pass').find(p => p.firstChild.textContent === name);

  const entries = history.length;
  choose('[data-view="cache"]');
  expect(text('[role="alert"]') === '', 'a choice ends the complaint');
  expect(document.activeElement.dataset.view === 'cache', 'a tab keeps the focus');
  choose('[data-view="diff"]');
  for (let i = 0; i < 3; i++) press('ArrowDown');
  expect(history.length === entries + 3, 'each choice, and a run of keys, is a step for Back');

  all('#function')[0].focus();
  all('#function')[0].dispatchEvent(new Event('change'));
  expect(document.activeElement.id === 'function', 'the list of functions keeps the focus');

  pass('block-placement').click();
  expect(/-> bb\.\d/.test(text('.row')), 'a branch shows its targets');
  expect(all('.added').length < 40, 'blocks keep their numbers when they are moved');
  pass('indvars').click();
  const rows = all('.row').length, [fold] = all('.fold');
  fold.click();
  expect(all('.row').length > rows, 'unchanged lines are folded, and unfold');

  all('#all')[0].click();
  all('.stage.backend .pass')[0].click();
  expect(all('.chip.preserved').length === 0, 'the back end starts with no analyses');

  choose('[data-view="registers"]');
  const [view] = all('#view'), corner = () => JSON.stringify([all('.headings')[0].getBoundingClientRect().top, all('.ranges .code')[0].getBoundingClientRect().left]);
  const before = corner();
  view.scrollTo(100, 100);
  expect(view.scrollTop > 0 && corner() === before, 'the registers keep their headings and their code in sight');
  expect(document.documentElement.scrollWidth <= innerWidth && view.clientWidth > 0.9 * innerWidth, 'a narrow window gives its width to the view');
}

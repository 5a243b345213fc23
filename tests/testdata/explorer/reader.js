// Calls read, which comes before this and uses the page, and leaves a verdict on its body.
(() => {
  const faults = [];
  addEventListener('error', e => faults.push(e.message));
  console.error = message => faults.push(message);

  const all = selector => [...document.querySelectorAll(selector)];
  const text = selector => all(selector).map(e => e.textContent).join('\n');
  const press = key => dispatchEvent(new KeyboardEvent('keydown', {key}));
  const expect = (holds, what) => holds || faults.push(what);

  addEventListener('load', () => {
    try {
      read({all, text, press, expect});
    } catch (error) {
      faults.push(error.stack);
    }
    document.body.dataset.verdict = faults.join('; ') || 'passed';
  });
})();


// Each edit is compiled with one pipeline or two, and the views show the one that is chosen.

const TYPING_PAUSE_MS = 120; // longer than the time between two keys
const pipelineFields = [...document.querySelectorAll('.pipeline')], choices = [...document.getElementsByName('shown')];
let file, compiled = [], pause, request;

async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const describeFailure = error => ({messages: `error: no answer from gocc-explore: ${error.message}`});

async function compile() {
  request = new AbortController();
  const {signal} = request, pipelines = pipelineFields.map(field => field.value.trim()).filter((text, i) => i === 0 || text);
  const outcomes = await Promise.all(pipelines.map(pipeline => {
    const body = JSON.stringify({source: $('source').value, flags: $('flags').value, pipeline});
    return ask('compile', {method: 'POST', body, signal}).catch(describeFailure);
  }));
  if (signal.aborted) return;
  const [first, second = []] = outcomes.map(({messages}) => messages.split('\n').filter(Boolean));
  drawMessages([...first, ...second.filter(text => !first.includes(text)).map(text => text + ' (pipeline B)')], file);
  // After an error, the last result that compiled stays in sight.
  const hasFailed = outcomes.some(({data}) => !data);
  document.body.classList.toggle('stale', hasFailed);
  if (!hasFailed) {
    compiled = outcomes.map(({data}) => data);
    await showChosen();
  }
  if (!signal.aborted) document.body.ariaBusy = false;
}

// showChosen shows the chosen pipeline's result, as near as it can to the place that was being shown.
async function showChosen() {
  choices[1].disabled = compiled.length < 2;
  if (choices[1].disabled) choices[0].checked = true;
  const chosen = () => compiled[choices.findIndex(choice => choice.checked)], data = chosen();
  const namesakes = compiled.map(({functions}) => functions?.find(fn => fn.name === state.fn?.name));
  await Promise.all(namesakes.filter(Boolean).map(unpacked));
  if (data !== chosen()) return; // a later call has newer data
  if (state.fn) {
    const fn = namesakes[compiled.indexOf(data)], view = state.view === 'compare' && compiled.length < 2 ? 'diff' : state.view;
    history.replaceState(null, '', fn ? addressOf({...state, fn, view, step: sameStep(fn)}) : '#');
  }
  await show(data);
}

// sameStep finds in fn the run of a pass that is being shown, though an edit may have moved it.
function sameStep(fn) {
  const {pass} = state.fn.steps[state.step];
  const runs = steps => [...steps.keys()].filter(i => steps[i].pass === pass);
  return runs(fn.steps).slice(0, runs(state.fn.steps).indexOf(state.step) + 1).at(-1) ?? 0;
}

const inBothPipelines = ({name}) => compiled.map(({functions}) => functions?.find(fn => fn.name === name));

// compareView shows what the two pipelines made of a function: the midend's result, and the assembly.
function compareView(chosen) {
  const results = inBothPipelines(chosen).map(fn => {
    if (!fn || fn.steps.some(step => step.removed)) return {ir: [], assembly: []};
    const stageOf = (index, {managers}) => managers[index].parent < 0 ? managers[index] : stageOf(managers[index].parent, {managers});
    const data = compiled.find(({functions}) => functions?.includes(fn));
    const last = fn.steps.findLast(step => step.isInput || isMidend(stageOf(step.manager, data)));
    return {ir: linesOf(last.after), assembly: fn.code ?? []};
  });
  const compare = (what, [a, b]) => difference(`A: ${what}, ${a.length} lines`, a, `B: ${what}, ${b.length} lines`, b);
  return html('div', {}, compare('IR after the midend', results.map(r => r.ir)), compare('assembly', results.map(r => r.assembly)));
}

views.compare = {
  name: 'A beside B', draw: compareView, ignoresStep: true,
  isOffered: () => compiled.length === 2,
  needs: fn => inBothPipelines(fn).filter(Boolean),
};

function onEdit() {
  document.body.ariaBusy = true;
  fitEditor();
  request?.abort();
  clearTimeout(pause);
  pause = setTimeout(compile, TYPING_PAUSE_MS);
}

$('editor').addEventListener('input', e => choices.includes(e.target) ? showChosen() : onEdit());
document.body.ariaBusy = true;
ask('start').then(start => {
  file = start.file;
  $('source').value = start.source;
  $('flags').value = start.flags;
  start.pipelines?.forEach((text, i) => pipelineFields[i].value = text);
  fitEditor();
  compile();
}, error => drawMessages([describeFailure(error).messages]));

// Asks what draining a device would do, and shows the recording beside the scenario.
import { call } from './api.js';
import { byId, duration, element, estimate, number, percent, some, time } from './format.js';

const VERDICTS = { safe: ['good', '✓ Safe'], degraded: ['bad', '× Degraded'], partitioned: ['bad', '× Partitioned'], unknown: ['blank', '? Cannot tell'] };

const box = byId('what-if');
const invitation = [...box.children];
let asked = 0;

const note = (text) => element('p', { class: 'note' }, text);
const share = (value) => (value === null ? 'unknown' : percent(value));
const times = (factor) => (factor.value === null && factor.low > 0 ? 'never end' : estimate(factor, (value) => `${number(value)}×`));

function comparison(answer) {
  const [leaf] = answer.worst_leaves;
  const rows = [
    ['Collectives', '1×', times(answer.slowdown)],
    ['Iterations', '1×', times(answer.iteration_slowdown)],
    ['p99 latency', estimate(answer.baseline.latency.p99_ns, duration), estimate(answer.latency.p99_ns, duration)],
    ...(leaf ? [[`Headroom of ${leaf.leaf}`, share(leaf.baseline_headroom), share(leaf.headroom)]] : []),
  ];
  return element('table', {},
    element('thead', {}, element('tr', {}, element('td'), ['As recorded', 'Drained'].map((title) => element('th', { scope: 'col' }, title)))),
    element('tbody', {}, rows.map(([title, ...cells]) =>
      element('tr', {}, element('th', { scope: 'row' }, title), cells.map((cell) => element('td', {}, cell))))));
}

function show(device, answer) {
  const [tone, words] = VERDICTS[answer.verdict];
  const next = answer.next_failures.map((failure) => `${failure.peer ? 'cable' : 'element'} ${failure.verdict}`).join(', ');
  box.replaceChildren(
    element('p', { class: `verdict ${tone}` }, `${words}: drain ${device}`),
    element('p', {}, answer.reason),
    comparison(answer),
    ...[
      next && `One more failure on top of it, at worst: ${next}.`,
      answer.already_down.length > 0 && `Already down, and counted: ${some(answer.already_down)}.`,
      ...answer.doubts.filter((doubt) => doubt !== answer.reason).map((doubt) => `Nothing can be called safe: ${doubt}.`),
      ...answer.notes,
      `From the traffic of ${time(answer.data.from)} to ${time(answer.data.to)} alone; 'fabric-twin what-if' takes a longer range.`,
    ].filter(Boolean).map(note));
}

export async function askWhatIf(device, parameters) {
  const mine = ++asked;
  box.replaceChildren(note(`Replaying recent traffic without ${device}…`));
  try {
    const answer = await call('what-if', parameters, { drain: [device] });
    if (mine === asked) show(device, answer);
  } catch (error) {
    if (mine === asked) box.replaceChildren(element('p', { class: 'verdict blank' }, '? Cannot tell'), element('p', {}, error.message));
  }
  if (mine === asked) box.scrollIntoView({ block: 'nearest' });
}

export function clearWhatIf() {
  asked++;
  box.replaceChildren(...invitation);
}

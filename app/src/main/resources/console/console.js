// Holds the page's state (which run, which time) and refreshes its parts.
import { call, keepToken } from './api.js';
import { byId, duration, element, estimateParts, percent, time } from './format.js';
import { showIncidents } from './incidents.js';
import { LatencyChart } from './latency.js';
import { Matrix } from './matrix.js';
import { askWhatIf, clearWhatIf } from './what-if.js';

const REFRESH_MS = 2000;
const CHART_WINDOWS = 600;
const DAY_MS = 86_400_000;
const VERDICTS = { healthy: ['good', '✓ Healthy'], degraded: ['warn', '! Degraded'], impaired: ['bad', '× Impaired'], unknown: ['blank', '? Unknown'] };

const slider = byId('time');
const chart = new LatencyChart();
const matrix = new Matrix(refresh, (device) => askWhatIf(device, { ...scope, at: chosenTime }));
let scope = null;
let chosenTime = null; // null follows the latest data
let refreshes = 0;
let fabricState = '';
let timer;

const iso = (ms) => new Date(ms).toISOString();

function showVerdict(health, reason) {
  const [tone, words] = VERDICTS[health];
  if (byId('verdict').textContent !== words) byId('verdict').textContent = words;
  byId('verdict').className = tone;
  byId('reason').textContent = reason;
  document.title = `${words} · Fabric Twin`;
}

function showOverview(overview, at) {
  showVerdict(overview.health, overview.reason);
  const state = overview.window;
  const figure = (title, headline, note = '') => element('div', {}, element('dt', {}, title), element('dd', {}, headline), element('dd', {}, note));
  const age = overview.age_s === null ? 'no data' : duration(Math.max(1, Math.round(overview.age_s)) * 1e9);
  byId('figures').replaceChildren(
    figure('Age of the data', age, chosenTime === null ? (overview.stale ? 'stale' : 'live') : 'the past'),
    ...(state && !overview.stale ? [
      figure('Devices reporting', `${state.devices_reporting} of ${state.devices_known}`),
      figure('Links up', `${state.links_up} of ${state.links_total}`),
      figure(`Worst headroom${state.worst_leaf && `: ${state.worst_leaf}`}`, ...estimateParts(state.worst_headroom, percent)),
      figure('p99 latency', ...estimateParts(overview.p99_ns, duration)),
    ] : []));
  Object.assign(slider, { min: Date.parse(overview.first), max: Date.parse(overview.last), step: overview.window_ns / 1e6 });
  if (chosenTime === null) slider.value = slider.max;
  showTime(at);
}

function showTime(instant) {
  byId('shown-time').textContent = time(instant);
  slider.setAttribute('aria-valuetext', time(instant));
  byId('latest').setAttribute('aria-pressed', chosenTime === null);
}

async function loadRuns() {
  const { runs } = await call('runs');
  const select = byId('run');
  if (select.options.length === runs.length) return;
  select.replaceChildren(...runs.map(({ fabric, run }) => new Option(`${fabric} / ${run}`, JSON.stringify({ fabric, run }))));
  if (scope) select.value = JSON.stringify(scope);
  scope = select.value ? JSON.parse(select.value) : null;
}

async function load(isCurrent) {
  if (!scope || refreshes % 15 === 0) await loadRuns();
  if (!scope) return showVerdict('unknown', 'The store holds no results yet.');
  const overview = await call('overview', { ...scope, at: chosenTime });
  if (chosenTime === null && scope.run.startsWith('import-')) return moveTo(overview.last, 0);
  const at = chosenTime ?? iso(Math.min(Date.parse(overview.last), Date.parse(overview.at)));
  const spanMs = Math.min(DAY_MS, (CHART_WINDOWS * overview.window_ns) / 1e6);
  const to = Math.min(Date.parse(overview.last), Date.parse(at) + spanMs / 2);
  const [links, latency, incidents] = await Promise.all([
    call('matrix', { ...scope, at, ...matrix.parameters }),
    call('latency', { ...scope, from: iso(Math.max(Date.parse(overview.first), to - spanMs)), to: iso(to) }),
    call('incidents', { ...scope, from: iso(Date.parse(at) - DAY_MS), to: at }),
  ]);
  if (!isCurrent()) return;
  // An answer about the fabric as it was must not stay beside the fabric as it is.
  const state = `${overview.stale} ${overview.window?.links_up} ${overview.window?.devices_reporting}`;
  if (state !== fabricState) clearWhatIf();
  fabricState = state;
  showOverview(overview, at);
  matrix.show(links);
  chart.show(latency, at);
  showIncidents(incidents, at);
  document.querySelector('main').classList.toggle('outdated', overview.stale);
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++refreshes;
  const isCurrent = () => mine === refreshes;
  try {
    await load(isCurrent);
    byId('login').hidden = true;
  } catch (error) {
    if (!isCurrent()) return;
    showVerdict('unknown', `${error.message}. What is shown is out of date.`);
    document.querySelector('main').classList.add('outdated');
    byId('login').hidden = error.status !== 401;
  }
  if (isCurrent()) timer = setTimeout(refresh, chosenTime === null ? REFRESH_MS : 5 * REFRESH_MS);
}

function moveTo(instant, delayMs) {
  chosenTime = instant;
  refreshes++;
  clearTimeout(timer);
  clearWhatIf();
  timer = setTimeout(refresh, delayMs);
}

slider.addEventListener('input', () => {
  moveTo(iso(slider.valueAsNumber), 150);
  showTime(chosenTime);
});
byId('latest').addEventListener('click', () => moveTo(null, 0));
byId('run').addEventListener('change', ({ target }) => {
  scope = JSON.parse(target.value);
  matrix.reset();
  moveTo(null, 0);
});
byId('login').addEventListener('submit', (event) => {
  event.preventDefault();
  keepToken(byId('token').value);
  refresh();
});
refresh();

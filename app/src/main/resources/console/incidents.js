// The incidents up to the time shown, each with its evidence and impact.
import { bitRate, byId, count, element, estimate, number, some, time } from './format.js';

const EFFECTS = { absorbed: 'Absorbed: traffic was not slowed', slowed: 'Traffic was slowed', unknown: 'Whether traffic was slowed is not known' };

let drawn = '';

function impactLines({ impact, children, jobs, avoid_hosts: avoidHosts }) {
  const named = (title, names) => (names?.length ? `${title}: ${some(names)}` : null);
  return [
    EFFECTS[impact?.effect ?? 'unknown'],
    impact?.capacity_lost_bps ? `Capacity lost: ${bitRate(impact.capacity_lost_bps)}` : null,
    named('Leaves', impact?.leaves),
    impact?.port_count ? `${count(impact.port_count, 'port')} touched` : null,
    impact?.cells_lost ? `Cells lost: ${estimate(impact.cells_lost, number)}` : null,
    named('Top senders', impact?.top_senders),
    named('Victims', impact?.victims),
    named('Includes', children),
    named('Jobs', jobs),
    avoidHosts ? `Hosts to avoid: ${avoidHosts}` : null,
  ].filter(Boolean);
}

const list = (lines) => element('ul', {}, lines.map((line) => element('li', {}, line)));

export function showIncidents(answer, shownTime) {
  const isOpen = (incident) => incident.end === null || incident.end > shownTime;
  // Among the open ones a cause was detected before what it caused; among the ended, the latest matter most.
  const incidents = answer.incidents.toSorted((a, b) =>
    isOpen(b) - isOpen(a) || (isOpen(a) ? 1 : -1) * a.detected.localeCompare(b.detected));
  const drawing = JSON.stringify([answer, incidents.map(isOpen)]);
  if (drawing === drawn) return;
  drawn = drawing;

  const box = byId('incidents');
  const unfolded = new Set([...box.querySelectorAll('details[open]')].map((details) => details.dataset.id));
  const focused = box.contains(document.activeElement) && document.activeElement.parentElement.dataset.id;
  box.replaceChildren(...incidents.map((incident) =>
    element('details', { 'data-id': incident.id, ...(unfolded.has(incident.id) && { open: '' }) },
      element('summary', {},
        element('strong', { class: isOpen(incident) ? 'bad' : 'blank' }, isOpen(incident) ? 'Open ' : 'Ended '),
        element('strong', {}, incident.kind), ` ${incident.summary}`),
      element('div', {},
        element('p', { class: 'note' }, `Began ${time(incident.start)}, detected ${time(incident.detected)}`
          + (incident.end ? `, ended ${time(incident.end)}` : '')),
        element('h3', {}, 'Evidence'), list(incident.evidence),
        element('h3', {}, 'Impact'), list(impactLines(incident))))));
  if (incidents.length === 0) box.append(element('p', { class: 'note' }, 'None in the day up to this time.'));
  if (answer.omitted > 0) box.append(element('p', { class: 'note' }, `${answer.omitted} more; list them with 'fabric-twin incidents'.`));
  [...box.children].find((details) => details.dataset.id === focused)?.firstChild.focus();
}

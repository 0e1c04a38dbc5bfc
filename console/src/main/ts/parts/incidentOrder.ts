import type { Incident } from '../api/types';

const SEVERITIES: Incident['severity'][] = ['critical', 'warning', 'pending', 'info', 'unknown'];

type Listed = Pick<Incident, 'id' | 'cause' | 'severity' | 'start' | 'end'> & {
  acknowledged?: unknown;
  closed?: unknown;
};

/** Open ones first, those that are nobody's before the rest, the gravest and then the newest. Each cause has its consequences below it. */
export function causesFirst<T extends Listed>(incidents: T[]): { incident: T; depth: number }[] {
  const rank = (each: T) =>
    each.end ? 100 : 10 * (each.closed ? 2 : each.acknowledged ? 1 : 0) + SEVERITIES.indexOf(each.severity);
  const sorted = incidents.toSorted((a, b) => rank(a) - rank(b) || Date.parse(b.start) - Date.parse(a.start));
  const rows = new Map<string, { incident: T; depth: number }>();
  const add = (incident: T, depth: number) => {
    if (rows.has(incident.id)) return;
    rows.set(incident.id, { incident, depth });
    sorted.filter(({ cause }) => cause === incident.id).forEach((consequence) => add(consequence, depth + 1));
  };
  const causeOf = (incident: T, hops = 0): T => {
    const cause = sorted.find(({ id }) => id === incident.cause);
    return cause && hops < sorted.length ? causeOf(cause, hops + 1) : incident;
  };
  sorted.forEach((incident) => add(causeOf(incident), 0));
  return [...rows.values()];
}

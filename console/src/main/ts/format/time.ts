// Times as they are shown and typed. Those without a zone are in UTC, or in the browser's where the person chose that.
export type Zone = 'utc' | 'local';

const UNITS_MS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};
const TYPED = /^(?:(\d{4}-\d\d-\d\d)[t ]?\s*)?(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)?\s*(z|utc|[+-]\d\d:?\d\d)?$/;

export const iso = (ms: number) => new Date(ms).toISOString().replace('.000Z', 'Z');

/** Such as `2026-03-01 02:14:05`. */
export function dateTime(ms: number, zone: Zone): string {
  const offsetMs = zone === 'utc' ? 0 : -60_000 * new Date(ms).getTimezoneOffset();
  return new Date(ms + offsetMs).toISOString().slice(0, 19).replace('T', ' ');
}

/** The time of day, after the date where that is not the date of `nearMs`. */
export function shortTime(ms: number, zone: Zone, nearMs = Date.now()): string {
  const whole = dateTime(ms, zone);
  return whole.slice(0, 10) === dateTime(nearMs, zone).slice(0, 10) ? whole.slice(11) : whole;
}

export const zoneName = (zone: Zone) => (zone === 'utc' ? 'UTC' : 'local');

/** Reads `90s`, `15m`, `2h`, `7d` and the like. */
export function parseLength(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d{1,4}(?:\.\d+)?)\s*(s|min|m|h|d|w)$/.exec(text.trim()) ?? [];
  return Number(count) * (UNITS_MS[unit] ?? 0) || undefined;
}

/** Reads `now`, `-15m`, `2h ago`, a date, a time, or both. A time of day alone is the last such up to `nowMs`. */
export function parseTime(typed: string, zone: Zone, nowMs: number): number | undefined {
  const text = typed.trim().toLowerCase();
  if (text === 'now') return nowMs;
  const [, before, ago] = /^(?:now)?\s*-(.+)$|^(.+) ago$/.exec(text) ?? [];
  const lengthMs = parseLength(before ?? ago ?? '');
  if (lengthMs) return nowMs - lengthMs;

  const [, date, hours, minutes = '00', seconds = '00', offset] = TYPED.exec(text) ?? [];
  if (!date && !hours) return undefined;
  // Date.parse would take February 30 for a day in March.
  if (date && new Date(date).toJSON()?.slice(0, 10) !== date) return undefined;
  const suffix =
    offset && /\d/.test(offset) ? offset.replace(/(\d\d):?(\d\d)/, '$1:$2') : offset || zone === 'utc' ? 'Z' : '';
  const on = (day: string) => Date.parse(`${day}T${(hours ?? '0').padStart(2, '0')}:${minutes}:${seconds}${suffix}`);
  const days = date ? [date] : [1, 0, -1, -2].map((day) => dateTime(nowMs + day * 86_400_000, 'utc').slice(0, 10));
  return days.map(on).find((ms) => (date ? !Number.isNaN(ms) : ms <= nowMs));
}

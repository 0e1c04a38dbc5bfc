// Figures as the command line prints them: three significant digits, with a unit.
import type { Estimate } from '../api/types';

export type Unit = (value: number) => string;

export const number: Unit = (value) =>
  value !== 0 && Math.abs(value) < 1e-4
    ? value.toExponential(1)
    : Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 6 });

const scaled =
  (...units: string[]): Unit =>
  (value) => {
    let unit = 0;
    while (Math.abs(value) >= 999.5 && unit < units.length - 1) {
      value /= 1000;
      unit++;
    }
    return `${number(value)}${units[unit]}`;
  };

export const bitRate = scaled(' b/s', ' kb/s', ' Mb/s', ' Gb/s', ' Tb/s', ' Pb/s');
export const bytes = scaled(' B', ' kB', ' MB', ' GB', ' TB', ' PB');
export const amount = scaled('', 'k', 'M', 'G', 'T', 'P');
export const perSecond: Unit = (value) => `${amount(value)}/s`;
export const percent: Unit = (share) => `${number(100 * share)}%`;
export const factor: Unit = (value) => `${number(value)}×`;
export const whole: Unit = (value) => value.toLocaleString('en-US', { maximumFractionDigits: 1 });

const brief = scaled(' ns', ' µs', ' ms', ' s');

export const duration: Unit = (ns) =>
  ns >= 172_800e9
    ? `${number(ns / 86_400e9)} d`
    : ns >= 7200e9
      ? `${number(ns / 3600e9)} h`
      : ns >= 120e9
        ? `${number(ns / 60e9)} min`
        : brief(ns);

/** A length of time in whole units, such as `6 min` or `2 h 5 min`. */
export function elapsed(ms: number): string {
  const [seconds, minutes, hours] = [Math.round(ms / 1000), Math.floor(ms / 60_000), Math.floor(ms / 3_600_000)];
  if (minutes < 2) return ms < 1000 ? 'under 1 s' : `${seconds} s`;
  return hours < 1
    ? `${minutes} min`
    : hours < 48
      ? `${hours} h ${minutes % 60} min`
      : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

export const count = (many: number, noun: string, plural = `${noun}s`) =>
  `${whole(many)} ${many === 1 ? noun : plural}`;

export const known = (value: number | null | undefined, unit: Unit) => (value == null ? 'unknown' : unit(value));

export const sentence = (text: string) =>
  text.replace(/^[a-z]+(?=[ ,:]|$)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));

/** An estimate's figure, and its band where that says more. With no value, the band is the figure. */
export function estimate(
  given: Omit<NonNullable<Estimate>, 'basis'> | null | undefined,
  unit: Unit,
): { figure: string; band: string } {
  if (!given || (given.value === null && given.high === null && given.low === 0))
    return { figure: 'unknown', band: '' };
  const band = given.high === null ? `${unit(given.low)} or more` : `${unit(given.low)} to ${unit(given.high)}`;
  if (given.value === null) return { figure: band, band: '' };
  const figure = unit(given.value);
  if (band === `${figure} or more`) return { figure, band: 'or more' };
  return { figure, band: band === `${figure} to ${figure}` ? '' : band };
}

/** Orders names as people do: ncp-9 before ncp-10. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;

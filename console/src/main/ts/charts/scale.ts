export type Values = (number | null)[];

export interface Line {
  label: string;
  values: Values;
  low?: Values;
  /** Null beside a low end means that nothing bounds it. */
  high?: Values;
  /** For a limit, or a second end of the same thing. */
  dashed?: boolean;
  /** For a state or a count, which jumps. */
  stepped?: boolean;
  colour?: number;
}

export interface Scale {
  min: number;
  max: number;
  log: boolean;
}

/** A band may reach this many times the highest value before it is cut off. */
const BAND_REACH = 3;
const LOG_FROM_RATIO = 30;

const finite = (columns: (Values | undefined)[]) =>
  columns
    .flatMap((column) => column ?? [])
    .filter((value) => value !== null)
    .sort((a, b) => a - b);

/**
 * The axis follows the values. While a device is silent the top of a band can be a million times higher, and would
 * flatten them. Where most points have a band alone, it follows the usual top.
 */
export function scaleOf(lines: Line[], options: { log?: boolean; free?: boolean } = {}): Scale {
  const values = finite(lines.map((line) => line.values));
  const lows = finite(lines.map((line) => line.low));
  const highs = finite(lines.map((line) => line.high));
  const valued = finite(lines.map((line) => line.low && line.values)).length;
  const highest = values.at(-1) ?? lows.at(-1) ?? 0;
  const reach =
    4 * valued >= lows.length ? BAND_REACH * Math.abs(highest) : (highs[Math.floor(0.75 * highs.length)] ?? highest);
  const top = Math.max(highest, Math.min(highs.at(-1) ?? highest, reach));
  const bottom = Math.min(values[0] ?? top, lows[0] ?? top);
  if (options.log && bottom > 0 && top > LOG_FROM_RATIO * bottom)
    return { min: bottom / 1.3, max: top * 1.6, log: true };
  const floor = options.free ? bottom : Math.min(0, bottom);
  const margin = 0.12 * (top - floor) || Math.abs(top) / 10 || 1;
  return { min: floor === 0 && !options.free ? 0 : floor - margin, max: top + margin, log: false };
}

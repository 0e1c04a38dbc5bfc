// Figures as people read them, and elements built without ever parsing text as HTML.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter((child) => child != null));
  return made;
}

export const byId = (id) => document.getElementById(id);

export const number = (value) => Number(value.toPrecision(3)).toLocaleString('en-US');

export const count = (value, noun) => `${value.toLocaleString('en-US')} ${noun}${value === 1 ? '' : 's'}`;

export const percent = (share) => `${number(100 * share)}%`;

export const time = (instant) => `${new Date(instant).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

function scaled(value, units) {
  const [size, name] = units.findLast(([unit]) => Math.abs(value) >= unit) ?? units[0];
  return `${number(value / size)} ${name}`;
}

export const duration = (ns) =>
  scaled(ns, [[1, 'ns'], [1e3, 'µs'], [1e6, 'ms'], [1e9, 's'], [60e9, 'min'], [3600e9, 'h'], [86400e9, 'd']]);

export const bitRate = (bps) => scaled(bps, [[1, 'b/s'], [1e6, 'Mb/s'], [1e9, 'Gb/s'], [1e12, 'Tb/s']]);

/** An estimate as its headline, and then its band and basis. */
export function estimateParts(estimate, unit) {
  if (!estimate || (estimate.value === null && estimate.high === null && estimate.low === 0)) return ['unknown', ''];
  const band = estimate.high === null ? `${unit(estimate.low)} or more` : `${unit(estimate.low)} to ${unit(estimate.high)}`;
  if (estimate.value === null) return [band, estimate.basis];
  const value = unit(estimate.value);
  return [value, band === `${value} to ${value}` ? estimate.basis : `${band}, ${estimate.basis}`];
}

export function estimate(figure, unit) {
  const [headline, band] = estimateParts(figure, unit);
  return band ? `${headline} (${band})` : headline;
}

/** The first few names, and how many more there are. */
export function some(names, shown = 8) {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}

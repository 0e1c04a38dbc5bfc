import { createContext, useContext, useEffect, useLayoutEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import type { Incident } from '../api/types';
import { shortTime } from '../format/time';
import { estimate, known, type Unit } from '../format/units';
import { useTheme, zone } from '../view/preferences';
import { showMoment, showRange, useView } from '../view/view';
import { dataOf, HEIGHT_PX, optionsOf, type Plotted } from './plot';
import { scaleOf, type Line } from './scale';

/** Live charts are read every few seconds, and so are a little behind the headline. */
const LIVE_LAG_MS = 20_000;

/** The incidents that the charts within it mark. */
export const Marks = createContext<Incident[]>([]);

export interface Look {
  title: string;
  unit: Unit;
  /** It may be logarithmic, where the figures lie far apart. */
  log?: boolean;
  /** It need not begin at zero. */
  free?: boolean;
  ticks?: number[];
  integers?: boolean;
}

/** The legend gives the figures under the pointer, and otherwise those of the moment shown. */
export function Chart({ look, timesMs, lines }: { look: Look; timesMs: number[]; lines: Line[] }) {
  const view = useView();
  const incidents = useContext(Marks);
  const theme = useTheme();
  const shownZone = zone.use();
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const [pointed, setPointed] = useState<number | null>(null);

  const scale = look.ticks ? { min: -0.15, max: 1.15, log: false } : scaleOf(lines, look);
  const plotted: Plotted = {
    ...look,
    timesMs,
    lines,
    scale,
    incidents,
    fromMs: view.fromMs,
    toMs: view.toMs,
    atMs: view.chosen.at ? view.atMs : undefined,
    pointAt: setPointed,
    chooseRange: (fromMs, toMs) => showRange(1000 * Math.floor(fromMs / 1000), 1000 * Math.ceil(toMs / 1000)),
    chooseMoment: (ms) => showMoment(view, 1000 * Math.round(ms / 1000)),
  };
  const current = useRef(plotted);
  useLayoutEffect(() => {
    current.current = plotted;
  });

  const shape = JSON.stringify([scale.log, lines.map((line) => line.label)]);
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const made = new uPlot(
      optionsOf(() => current.current, element.clientWidth, shownZone),
      dataOf(current.current),
      element,
    );
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT_PX }));
    resizes.observe(element);
    plot.current = made;
    return () => {
      resizes.disconnect();
      made.destroy();
    };
  }, [shape, theme, shownZone]);
  useEffect(() => plot.current?.setData(dataOf(current.current)), [lines, incidents, view]);

  const index =
    pointed ??
    indexAt(
      timesMs,
      view.atMs,
      (3 * (view.overview?.window_ns ?? 0)) / 1e6 + (view.trust === 'live' ? LIVE_LAG_MS : 0),
    );
  const ms = timesMs[index];
  const during =
    pointed === null || ms === undefined
      ? []
      : incidents.filter(({ start, end }) => Date.parse(start) <= ms && (!end || Date.parse(end) >= ms));
  return (
    <figure className="chart" aria-label={look.title} data-top={scale.max}>
      <figcaption>
        <h3>{look.title}</h3>
        <small>
          {pointed !== null &&
            ms !== undefined &&
            [...new Set(during.map(({ title }) => title)), shortTime(ms, shownZone)].join(' · ')}
        </small>
      </figcaption>
      <div ref={box} className="plot" />
      <ul className="legend">
        {lines.map(({ label, values, low, high, dashed, colour }, position) => {
          const value = values[index] ?? null;
          const bottom = low?.[index] ?? null;
          const { figure, band } =
            bottom === null
              ? { figure: known(value, look.unit), band: '' }
              : estimate({ value, low: bottom, high: high?.[index] ?? null }, look.unit);
          return (
            <li key={label}>
              <i className={`line-${(colour ?? position) % 6}${dashed ? ' dashed' : ''}`} />
              {label} <b>{figure}</b> {band && <small>{band}</small>}
            </li>
          );
        })}
      </ul>
    </figure>
  );
}

/** The last point up to a moment, or -1 where the data ended well before it. */
function indexAt(timesMs: number[], atMs: number, slackMs: number): number {
  const index = timesMs.findLastIndex((ms) => ms <= atMs);
  const lastMs = timesMs[index] ?? 0;
  const stepMs = lastMs - (timesMs[index - 1] ?? lastMs);
  return atMs - lastMs > 2 * stepMs + slackMs ? -1 : index;
}

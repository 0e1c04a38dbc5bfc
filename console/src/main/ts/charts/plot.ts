// How uPlot is set up. It holds no state of its own: whatever changes is read through `current`.
import uPlot from 'uplot';
import type { Incident } from '../api/types';
import { dateTime, type Zone } from '../format/time';
import type { Unit } from '../format/units';
import { SEVERITY } from '../parts/badges';
import type { Line, Scale } from './scale';

export interface Plotted {
  timesMs: number[];
  lines: Line[];
  scale: Scale;
  unit: Unit;
  /** Only these values are marked on the axis. */
  ticks?: number[];
  integers?: boolean;
  fromMs: number;
  toMs: number;
  /** The moment shown, where that is not the end. */
  atMs?: number;
  incidents: Incident[];
  pointAt: (index: number | null) => void;
  chooseRange: (fromMs: number, toMs: number) => void;
  chooseMoment: (ms: number) => void;
}

export const HEIGHT_PX = 156;
const DRAG_PX = 6;
const DAY_MS = 86_400_000;
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

/** Each line is three series: the top of its band, the bottom, and the value. */
export function dataOf({ timesMs, lines, scale }: Plotted): uPlot.AlignedData {
  const none = timesMs.map(() => null);
  const beyond = scale.max + 10 * (scale.max - scale.min);
  return [
    timesMs,
    ...lines.flatMap(({ values, low = none, high = none }) => [
      low.map((bottom, index) => (bottom === null ? null : Math.min(beyond, high[index] ?? beyond))),
      low,
      values,
    ]),
  ];
}

export function optionsOf(current: () => Plotted, width: number, zone: Zone): uPlot.Options {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const { lines, scale, ticks, integers } = current();
  const strokes = lines.map((line, index) => colour(`line-${(line.colour ?? index) % 6}`));
  const axis = {
    stroke: colour('muted'),
    font: `11px ${style.fontFamily}`,
    grid: { stroke: colour('rule'), width: 1 },
    ticks: { show: false },
  };
  return {
    width,
    height: HEIGHT_PX,
    ms: 1,
    tzDate: (ms) => (zone === 'utc' ? uPlot.tzDate(new Date(ms), 'Etc/UTC') : new Date(ms)),
    padding: [12, 18, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { setScale: false, dist: DRAG_PX },
      sync: { key: 'page', filters: { pub: (type) => type === 'mousemove' || type === 'mouseleave' } },
    },
    scales: {
      x: { range: () => [current().fromMs, current().toMs] },
      y: { distr: scale.log ? 3 : 1, range: () => [current().scale.min, current().scale.max] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        gap: 6,
        // A label with seconds is wider.
        space: (_, __, fromMs, toMs, widthPx) => ((46 * (toMs - fromMs)) / widthPx <= 30_000 ? 64 : 46),
        values: (_, times, __, ___, stepMs) => times.map((ms) => tick(ms, stepMs, zone)),
      },
      {
        ...axis,
        size: 68,
        space: 28,
        ...(integers && { incrs: WHOLE_STEPS }),
        ...(ticks && { splits: () => ticks }),
        ...(scale.log && { splits: () => decades(current().scale), filter: (_, splits) => splits }),
        values: (_, splits) => splits.map((value) => current().unit(value)),
      },
    ],
    series: [
      {},
      ...lines.flatMap(({ dashed, stepped }, index): uPlot.Series[] => {
        const edge = { stroke: 'transparent', width: 0, points: { show: false } };
        return [
          edge,
          edge,
          {
            stroke: strokes[index],
            width: 1.5,
            dash: dashed ? [4, 3] : undefined,
            paths: stepped ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
            points: { show: false, size: 4, fill: strokes[index], filter: lonePoints },
          },
        ];
      }),
    ],
    bands: strokes.map((stroke, index) => ({ series: [3 * index + 1, 3 * index + 2], fill: `${stroke}2e` })),
    hooks: {
      init: [(plot) => chooseByClick(plot, current)],
      drawAxes: [(plot) => drawMarks(plot, current(), colour)],
      setCursor: [(plot) => current().pointAt(plot.cursor.idx ?? null)],
      setSelect: [
        (plot) => {
          const { left, width: dragged } = plot.select;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (dragged >= DRAG_PX) current().chooseRange(plot.posToVal(left, 'x'), plot.posToVal(left + dragged, 'x'));
        },
      ],
    },
  };
}

function chooseByClick(plot: uPlot, current: () => Plotted) {
  let downX = 0;
  plot.over.addEventListener('pointerdown', (event) => (downX = event.clientX));
  plot.over.addEventListener('click', (event) => {
    if (Math.abs(event.clientX - downX) >= DRAG_PX) return;
    current().chooseMoment(plot.posToVal(event.clientX - plot.over.getBoundingClientRect().left, 'x'));
  });
}

/** An incident is a bar along the top, with a line where it began. */
function drawMarks(plot: uPlot, { incidents, atMs, fromMs, toMs }: Plotted, colour: (name: string) => string) {
  const x = (ms: number) => plot.valToPos(Math.max(fromMs, Math.min(toMs, ms)), 'x', true);
  const { ctx, bbox } = plot;
  const px = uPlot.pxRatio;
  ctx.save();
  for (const incident of incidents.toSorted(
    (a, b) => Number(a.severity === 'critical') - Number(b.severity === 'critical'),
  )) {
    const startMs = Date.parse(incident.start);
    const endMs = incident.end ? Date.parse(incident.end) : toMs;
    if (startMs > toMs || endMs < fromMs) continue;
    ctx.fillStyle = colour(`${SEVERITY[incident.severity][0]}-mark`);
    ctx.globalAlpha = 1;
    ctx.fillRect(x(startMs), bbox.top - 6 * px, Math.max(2 * px, x(endMs) - x(startMs)), 4 * px);
    ctx.globalAlpha = 0.3;
    if (startMs >= fromMs && incidents.length <= 20)
      ctx.fillRect(x(startMs), bbox.top - 2 * px, px, bbox.height + 2 * px);
  }
  if (atMs !== undefined) {
    ctx.fillStyle = colour('text');
    ctx.globalAlpha = 0.7;
    ctx.fillRect(x(atMs), bbox.top, px, bbox.height);
  }
  ctx.restore();
}

/** A point between two gaps has no line to show it. */
function lonePoints(plot: uPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? []);
  return values.flatMap((value, index) =>
    value != null && values[index - 1] == null && values[index + 1] == null ? [index] : [],
  );
}

function tick(ms: number, stepMs: number, zone: Zone): string {
  const text = dateTime(ms, zone);
  return stepMs >= DAY_MS || text.endsWith('00:00:00') ? text.slice(5, 10) : text.slice(11, stepMs < 60_000 ? 19 : 16);
}

function decades({ min, max }: Scale): number[] {
  const first = Math.ceil(Math.log10(min));
  const powers = Math.floor(Math.log10(max)) - first + 1;
  return Array.from({ length: powers }, (_, index) => 10 ** (first + index)).filter(
    (_, index) => powers <= 4 || index % 2 === 0,
  );
}

// Latency over time with its band. A window without data is a gap in the line.
import { byId, duration, estimate } from './format.js';

const HEIGHT = 210;

export class LatencyChart {
  #box = byId('latency');
  #plot;
  #marked = null;

  constructor() {
    const value = (plot, ns) => (ns == null ? '–' : duration(ns));
    const edge = (label) => ({ label, value, stroke: '#9dbbe0', width: 1, points: { show: false } });
    this.#plot = new uPlot({
      width: this.#box.clientWidth,
      height: HEIGHT,
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1e3), 'Etc/UTC'),
      cursor: { drag: { x: false } },
      scales: { y: { distr: 3 } },
      axes: [
        { space: 80, values: (plot, ticks) => ticks.map((seconds) => this.#tick(seconds, ticks)) },
        { size: 64, values: (plot, ticks) => ticks.map((ns) => (ns == null ? null : duration(ns))) },
      ],
      series: [
        { label: 'UTC', value: '{HH}:{mm}:{ss}' },
        { label: 'p99', value, stroke: '#1d5fb4', width: 2, points: { show: false } },
        edge('p99 low'),
        edge('p99 high'),
        { label: 'p50 (dashed)', value, stroke: '#1b2129', dash: [5, 4], points: { show: false } },
      ],
      bands: [{ series: [3, 2], fill: 'rgba(29, 95, 180, 0.15)' }],
      hooks: { draw: [(plot) => this.#drawMark(plot)] },
    }, [[], [], [], [], []], this.#box);
    new ResizeObserver(() => this.#plot.setSize({ width: this.#box.clientWidth, height: HEIGHT })).observe(this.#box);
  }

  show(series, shownTime) {
    this.#marked = Date.parse(shownTime) / 1e3;
    const column = (read) => series.points.map((point) => read(point) || null);
    this.#plot.setData([
      series.points.map((point) => Date.parse(point.time) / 1e3),
      column((point) => point.p99_ns?.value),
      column((point) => point.p99_ns?.low),
      column((point) => point.p99_ns?.high),
      column((point) => point.p50_ns?.value),
    ]);
    const summary = `Over this chart, p99 is ${estimate(series.p99_ns, duration)}.`;
    this.#box.setAttribute('aria-label', summary);
    byId('latency-note').textContent = summary + (series.narrow_with ? ` To narrow the band: ${series.narrow_with}.` : '');
  }

  #tick(seconds, ticks) {
    const text = new Date(seconds * 1e3).toISOString();
    return ticks[1] - ticks[0] < 1 ? text.slice(14, 21) : text.slice(11, 19);
  }

  #drawMark({ ctx, bbox }) {
    const x = this.#marked && this.#plot.valToPos(this.#marked, 'x', true);
    if (!(x >= bbox.left && x <= bbox.left + bbox.width)) return;
    ctx.fillStyle = '#1b2129';
    ctx.fillRect(x - 1, bbox.top, 2, bbox.height);
  }
}

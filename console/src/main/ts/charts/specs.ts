// What is plotted of each subject. The columns are those of the store's views X_steps.
import { bitRate, bytes, duration, number, percent, perSecond, whole } from '../format/units';
import type { ChartSpec } from './Charts';

/** Two rates are often equal, so the second is dashed to let the first show. */
const chart = (
  title: string,
  unit: ChartSpec['unit'],
  lines: Record<string, string>,
  more: Partial<ChartSpec> = {},
): ChartSpec => ({
  title,
  unit,
  lines: Object.entries(lines).map(([label, column], index) => ({
    label,
    column,
    stepped: more.integers,
    dashed: unit === bitRate && index > 0,
  })),
  ...more,
});

/** A step in which it was ever out of use shows as that. */
const state = (title: string, up: string, ...down: string[]): ChartSpec => ({
  title,
  unit: (value) => (value ? 'up' : 'down'),
  ticks: [0, 1],
  lines: [
    { label: 'State', stepped: true, column: (at) => (down.some((column) => at(column)) ? 0 : at(up) ? 1 : null) },
  ],
});

const less = (all: number | null, some: number | null) => (all === null || some === null ? null : all - some);

export const latency = chart('Latency', duration, { p99: 'p99_ns' }, { log: true });
latency.lines.push({ label: 'p50', column: (at) => at('p50_ns') });

export const fabric = {
  headroom: chart('Least headroom of a leaf', percent, { Headroom: 'headroom_min' }),
  missing: {
    title: 'Out of service',
    unit: whole,
    integers: true,
    lines: [
      { label: 'Links down', stepped: true, column: (at) => less(at('links_total_max'), at('links_up_min')) },
      {
        label: 'Devices not reporting',
        stepped: true,
        column: (at) => less(at('devices_known_max'), at('devices_reporting_min')),
      },
    ],
  } satisfies ChartSpec,
};

export const device = {
  state: state('State', 'reporting_sum', 'down_sum'),
  links: chart('Links up', whole, { Up: 'links_up_min' }, { integers: true }),
  capacity: chart('Fabric capacity and demand in bursts', bitRate, {
    Demand: 'demand_bps_max',
    Capacity: 'capacity_bps_min',
  }),
  headroom: chart('Headroom', percent, { Headroom: 'headroom_min' }),
};

export const link = {
  state: state('State', 'up_sum', 'down_sum', 'isolated_sum'),
  errors: chart('Errors received', perSecond, {
    'FEC fixed': 'fec_corrected_per_s_max',
    'FEC lost': 'fec_uncorrected_per_s_max',
    CRC: 'crc_errors_per_s_max',
  }),
  traffic: chart('Traffic', bitRate, { In: 'in_bps_avg', Out: 'out_bps_avg' }),
  spray: chart('Spray share, where 1 is even', number, { Share: 'spray_share_min' }),
  loss: chart('Cells lost on the way here', percent, { Lost: 'loss_ratio_max' }, { rare: true }),
};

export const port = {
  traffic: chart('Traffic', bitRate, { 'To host': 'out_bps_avg', 'From host': 'in_bps_avg' }),
  depth: chart('Queued toward it, at the peak', bytes, { Depth: 'depth_bytes_max' }),
  credit: chart('Credit rate', bitRate, {
    'Granted in bursts': 'credit_bps_avg',
    'Offered on average': 'offered_bps_avg',
  }),
  latency: chart('p99 latency', duration, { p99: 'p99_ns_max' }, { log: true }),
  pause: chart(
    'Pause frames',
    perSecond,
    { 'Host pauses it': 'pfc_in_per_s_max', 'It pauses host': 'pfc_out_per_s_max' },
    { rare: true },
  ),
  state: state('State', 'up_sum', 'down_sum'),
};

/** Of the ports of a leaf, a host or a job together. */
export const ports = {
  traffic: chart('Traffic of its ports', bitRate, { 'To hosts': 'out_bps_avg', 'From hosts': 'in_bps_avg' }),
  depth: chart('Deepest queue toward a port', bytes, { Depth: 'depth_bytes_max' }),
  latency: chart('p99 latency of the worst port', duration, { p99: 'p99_ns_max' }, { log: true }),
  pause: chart(
    'Pause frames of the worst port',
    perSecond,
    { 'From a host': 'pfc_in_per_s_max', 'To a host': 'pfc_out_per_s_max' },
    { rare: true },
  ),
  reporting: chart('Ports with counters', whole, { Ports: 'ports_reporting' }, { integers: true }),
};

export const voq = {
  depth: chart('Peak depth', bytes, { Depth: 'depth_bytes_max' }),
  credit: chart('Credit rate', bitRate, { 'While it holds packets': 'credit_bps_avg' }),
  traffic: chart('Traffic', bitRate, { Drained: 'drained_bps_max', Offered: 'offered_bps_max' }),
  wait: chart('Mean wait', duration, { Wait: 'wait_ns_max' }, { log: true }),
  dropped: chart('Dropped', bytes, { Dropped: 'dropped_bytes_sum' }, { rare: true }),
  watchdog: chart(
    'Deleted by the credit watchdog',
    whole,
    { Deletes: 'watchdog_deletes_sum' },
    { integers: true, rare: true },
  ),
};

import { useState } from 'react';
import { useInRange } from '../api/queries';
import type { Schemas } from '../api/types';
import { amount, bitRate, bytes, count, duration, number, percent, perSecond, whole, type Unit } from '../format/units';
import { Card, Empty, Loaded } from '../parts/Card';
import { Time } from '../parts/names';
import { Table, type Column } from '../parts/Table';
import { Chart } from './Chart';

type Counter = Schemas['Counter'];

/** By the end of a metric's name: the unit of a level or an increase, and that of a rate. */
const UNITS: [RegExp, Unit, Unit?][] = [
  [/_bytes$/, bytes, (rate) => bitRate(8 * rate)],
  [/_bps$/, bitRate],
  [/_ns$/, duration, (rate) => `${percent(rate / 1e9)} of the time`],
  [/uptime_s$|lag_s$/, (seconds) => duration(1e9 * seconds)],
  [/_dbm$/, (value) => `${number(value)} dBm`],
  [/_ma$/, (value) => `${number(value)} mA`],
  [/_c$/, (value) => `${number(value)} °C`],
];

/** These should stand still, so one that moved is plotted unasked. */
const FAULTS = /errors|uncorrected|dropped|flaps|watchdog|timeouts|retransmits|failed|throttled/;
const MOST_UNASKED = 3;

const unitsOf = ({ metric }: Counter) => UNITS.find(([name]) => name.test(metric));
const keyOf = ({ kind, name, metric }: Counter) => `${kind} ${name} ${metric}`;
const moved = (counter: Counter) => FAULTS.test(counter.metric) && Boolean(counter.increase);

const weakestLight = (counters: Counter[]) =>
  counters
    .filter(({ metric }) => metric === 'rx_power_dbm')
    .sort((a, b) => Number(a.last) - Number(b.last))
    .slice(0, 1);

/** What the box itself said, untouched by the twin. Any row can be plotted. */
export function CountersCard({
  of,
  name,
  title = 'Counters',
}: {
  of: Schemas['PartKind'];
  name: string;
  title?: string;
}) {
  const query = useInRange('/counters', { of, name });
  const [asked, setAsked] = useState<Record<string, boolean>>({});
  return (
    <Card title={title} note="As reported. Choose one to plot it.">
      <Loaded query={query}>
        {({ counters }) => {
          if (counters.length === 0) return <Empty>Nothing was reported under this name in the range.</Empty>;
          const unasked = [...counters.filter(moved).slice(0, MOST_UNASKED), ...weakestLight(counters)];
          const isShown = (counter: Counter) => asked[keyOf(counter)] ?? unasked.includes(counter);
          const label = (counter: Counter) =>
            counter.kind === of ? counter.metric : `${counter.kind} ${counter.name} ${counter.metric}`;
          const columns: Column<Counter>[] = [
            {
              title: 'Metric',
              by: label,
              cell: (counter) =>
                counter.series.times_ms.length < 2 ? (
                  label(counter)
                ) : (
                  <button
                    className="text"
                    aria-pressed={isShown(counter)}
                    onClick={() => setAsked({ ...asked, [keyOf(counter)]: !isShown(counter) })}
                  >
                    {label(counter)}
                  </button>
                ),
            },
            { title: 'Over the range', cell: (counter) => <Sparkline counter={counter} /> },
            {
              title: 'Increase',
              numeric: true,
              optional: true,
              by: (counter) => counter.increase,
              cell: (counter) => <Increase counter={counter} />,
            },
            {
              title: 'Last value',
              numeric: true,
              cell: ({ last, type }) =>
                type === 'text' || type === 'decimal' ? last : BigInt(last).toLocaleString('en-US'),
            },
            { title: 'At', numeric: true, cell: (counter) => <Time of={counter.last_time} /> },
          ];
          return (
            <>
              <div className="charts">
                {counters.filter(isShown).map((counter) => (
                  <CounterChart key={keyOf(counter)} counter={counter} title={label(counter)} />
                ))}
              </div>
              <Table
                rows={counters.toSorted((a, b) => Number(moved(b)) - Number(moved(a)))}
                columns={columns}
                rowKey={keyOf}
                first={24}
                empty=""
              />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Increase({ counter }: { counter: Counter }) {
  if (counter.increase === null) return null;
  return (
    <span className={moved(counter) ? 'alarming' : counter.increase ? undefined : 'muted'}>
      {counter.increase ? `+${(unitsOf(counter)?.[1] ?? amount)(counter.increase)}` : '0'}
      {counter.resets > 0 && <small>, {count(counter.resets, 'reset')}</small>}
    </span>
  );
}

function CounterChart({ counter, title }: { counter: Counter; title: string }) {
  const { type, series } = counter;
  const unit = type === 'counter' ? (unitsOf(counter)?.[2] ?? perSecond) : (unitsOf(counter)?.[1] ?? whole);
  const line = {
    label: type === 'counter' ? 'Rate' : 'Value',
    values: series.columns.value ?? [],
    stepped: type === 'flag',
  };
  return (
    <Chart
      look={{ title, unit, free: type === 'decimal', ticks: type === 'flag' ? [0, 1] : undefined }}
      timesMs={series.times_ms}
      lines={[line]}
    />
  );
}

function Sparkline({
  counter: {
    series: { times_ms: times, columns },
    type,
  },
}: {
  counter: Counter;
}) {
  const values = columns.value ?? [];
  const present = values.filter((value) => value !== null);
  if (present.length < 2) return null;
  const bottom = Math.min(...present, type === 'decimal' ? Infinity : 0);
  const height = Math.max(...present) - bottom || 1;
  const [first = 0, last = 1] = [times[0], times.at(-1)];
  const path = values.map((value, index) =>
    value === null
      ? ''
      : `${values[index - 1] == null ? 'M' : 'L'}${((120 * ((times[index] ?? 0) - first)) / (last - first)).toFixed(1)} ${(15 - (14 * (value - bottom)) / height).toFixed(1)}`,
  );
  return (
    <svg className="sparkline" viewBox="0 0 120 16" aria-hidden>
      <path d={path.join('')} />
    </svg>
  );
}

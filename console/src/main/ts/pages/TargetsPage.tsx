import { useAtMoment } from '../api/queries';
import type { Schemas } from '../api/types';
import { byName, count, duration, elapsed, percent, whole } from '../format/units';
import { Badge, type Tone } from '../parts/badges';
import { Card, Loaded, PageHead } from '../parts/Card';
import { Filter, useFilter } from '../parts/Filter';
import { Name } from '../parts/names';
import { numberColumn, Table, type Column } from '../parts/Table';

type Target = Schemas['Target'];

const state = ({ connected, synced }: Target): [Tone, string] =>
  connected === null
    ? ['blank', 'Collector silent']
    : !connected
      ? ['bad', 'Disconnected']
      : synced
        ? ['good', 'Connected']
        : ['warn', 'Not yet in sync'];

const COLUMNS: Column<Target>[] = [
  { title: 'Target', by: (target) => target.device, cell: (target) => <Name kind="part" name={target.device} /> },
  {
    title: 'State',
    by: (target) => state(target)[1],
    cell: (target) => <Badge tone={state(target)[0]}>{state(target)[1]}</Badge>,
  },
  { title: 'Protocol', by: (target) => target.protocol, cell: (target) => target.protocol },
  { title: 'Collector', by: (target) => target.collector, cell: (target) => target.collector },
  numberColumn(
    'Data’s age',
    (target) => target.data_age_s,
    (seconds) => elapsed(1000 * seconds),
  ),
  numberColumn(
    'Clock skew',
    (target) => target.clock_skew_s,
    (seconds) => duration(1e9 * seconds),
  ),
  numberColumn('Unmapped', (target) => target.unmapped_share, percent),
  numberColumn(
    'Bad values',
    (target) => target.bad_values,
    whole,
    (many) => many > 0,
  ),
  numberColumn(
    'Dropped frames',
    (target) => target.dropped_frames,
    whole,
    (many) => many > 0,
  ),
  {
    title: 'Last error',
    optional: true,
    by: (target) => target.last_error || null,
    cell: (target) => <span className="prose">{target.last_error}</span>,
  },
];

export function TargetsPage() {
  const query = useAtMoment('/targets');
  const passes = useFilter();
  const all = query.data?.targets ?? [];
  return (
    <>
      <PageHead title="Targets" note="Where the counters come from. Those that are not connected come first.">
        <Filter />
      </PageHead>
      <Card
        title="Collection"
        note={
          all.length > 0 &&
          `${whole(all.filter(({ synced }) => synced).length)} of ${count(all.length, 'target')} connected.`
        }
      >
        <Loaded query={query}>
          {({ targets }) => (
            <Table
              rows={targets
                .filter((each) => passes(each.device, each.protocol, each.collector, each.last_error, state(each)[1]))
                .sort((a, b) => Number(a.synced) - Number(b.synced) || byName(a.device, b.device))}
              columns={COLUMNS}
              rowKey={(target) => `${target.device} ${target.protocol}`}
              first={50}
              empty={
                targets.length > 0
                  ? 'None matches the filter.'
                  : 'No collector has reported a target. A run that came from a file has none.'
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

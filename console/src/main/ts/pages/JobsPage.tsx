import { SELDOM_MS, useInRange } from '../api/queries';
import type { Schemas } from '../api/types';
import { percent, whole } from '../format/units';
import { Card, Loaded, PageHead } from '../parts/Card';
import { Filter, useFilter } from '../parts/Filter';
import { Name, Names, Time } from '../parts/names';
import { numberColumn, Table, type Column } from '../parts/Table';

const COLUMNS: Column<Schemas['ListedJob']>[] = [
  { title: 'Job', by: (job) => job.job, cell: (job) => <Name kind="job" name={job.job} /> },
  { title: 'Name', by: (job) => job.name, cell: (job) => job.name },
  { title: 'User', by: (job) => job.user, cell: (job) => job.user },
  { title: 'State', by: (job) => job.state, cell: (job) => job.state.toLowerCase() },
  { title: 'Start', by: (job) => job.start, cell: (job) => <Time of={job.start} /> },
  { title: 'End', by: (job) => job.end, cell: (job) => job.end && <Time of={job.end} /> },
  numberColumn('Ports', (job) => job.ports, whole),
  {
    title: 'Slower by',
    numeric: true,
    by: (job) => job.slowdown?.lost_share,
    cell: ({ slowdown, measured }) =>
      slowdown ? (
        <span className="alarming">
          {percent(slowdown.lost_share)}
          <small className="band">
            from <Time of={slowdown.since} />
          </small>
        </span>
      ) : measured ? (
        'none'
      ) : (
        'unknown'
      ),
  },
  { title: 'Cause', optional: true, by: (job) => job.cause, cell: (job) => job.cause },
  {
    title: 'Suspect',
    optional: true,
    by: (job) => job.suspects[0],
    cell: (job) => <Names kind="part" names={job.suspects.slice(0, 1)} />,
  },
];

export function JobsPage() {
  const query = useInRange('/jobs', {}, SELDOM_MS);
  const passes = useFilter();
  return (
    <>
      <PageHead title="Jobs" note="The most slowed come first. Choose one to ask whether it was the network.">
        <Filter />
      </PageHead>
      <Card title="In this range">
        <Loaded query={query}>
          {({ jobs }) => (
            <Table
              rows={jobs.filter((job) => passes(job.job, job.name, job.user, job.state))}
              columns={COLUMNS}
              rowKey={(job) => job.job + job.start}
              first={50}
              empty={
                jobs.length > 0 ? (
                  'None matches the filter.'
                ) : (
                  <>
                    No job is known to have run in this range. See <code>fabric-twin job --help</code> for how jobs get
                    here.
                  </>
                )
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

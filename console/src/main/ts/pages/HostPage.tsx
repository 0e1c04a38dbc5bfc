import { useAtMoment } from '../api/queries';
import { Marks } from '../charts/Chart';
import { CountersCard } from '../charts/Counters';
import { GroupCharts } from '../charts/subjects';
import { Card, Loaded, PageHead } from '../parts/Card';
import { IncidentsCard, useIncidents } from '../parts/IncidentList';
import { Names } from '../parts/names';
import { PartActions } from '../parts/PartActions';
import { PortTable } from '../parts/tables';

export function HostPage({ name }: { name: string }) {
  const detail = useAtMoment('/host', { name });
  const { cables = [], jobs = [] } = detail.data ?? {};
  const incidents = useIncidents(name, ...cables.map(({ port }) => port));
  return (
    <Marks value={incidents.data?.incidents ?? []}>
      <PageHead
        kind="Host"
        title={name}
        note={
          cables.length > 0 && (
            <>
              Cabled to <Names kind="port" names={cables.map(({ port }) => port)} />.
              {jobs.length > 0 && (
                <>
                  {' '}
                  It runs job <Names kind="job" names={jobs} />.
                </>
              )}
            </>
          )
        }
      >
        <PartActions name={name} drains={false} />
      </PageHead>
      <Card state title="Its ports">
        <Loaded query={detail}>
          {({ ports }) => (
            <PortTable ports={ports} empty={cables.length > 0 ? undefined : 'No port is known to have this host.'} />
          )}
        </Loaded>
      </Card>
      <IncidentsCard query={incidents} />
      {cables.length > 0 && (
        <Card title="Over time">
          <div className="charts">
            <GroupCharts of="host" name={name} />
          </div>
        </Card>
      )}
      <CountersCard of="host" name={name} />
    </Marks>
  );
}

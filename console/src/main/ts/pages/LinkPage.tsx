import { useAtMoment } from '../api/queries';
import { Marks } from '../charts/Chart';
import { CountersCard } from '../charts/Counters';
import { LinkCharts } from '../charts/subjects';
import { StateBadge } from '../parts/badges';
import { Card, Loaded, PageHead } from '../parts/Card';
import { IncidentsCard, useIncidents } from '../parts/IncidentList';
import { deviceOf, Name } from '../parts/names';
import { PartActions } from '../parts/PartActions';
import { LinkTable } from '../parts/tables';

/** Of a cable's two ends, the first in this order speaks for it. */
const STATES = ['down', 'isolated', 'up'] as const;

export function LinkPage({ name }: { name: string }) {
  const detail = useAtMoment('/link', { name });
  const incidents = useIncidents(name);
  const peer = detail.data?.peer;
  const ends = peer ? [name, peer] : [name];
  const state = STATES.find((each) => detail.data?.ends.some((end) => end.state === each));
  return (
    <Marks value={incidents.data?.incidents ?? []}>
      <PageHead
        kind={
          <>
            Fabric link of <Name kind="device" name={deviceOf(name)} />
            {peer && (
              <>
                {' '}
                and <Name kind="device" name={deviceOf(peer)} />
              </>
            )}
          </>
        }
        title={ends.join(' ↔ ')}
        badge={detail.data && <StateBadge state={state ?? 'unknown'} />}
      >
        <PartActions name={name} />
      </PageHead>
      <Card state title="Both ends" note="Errors are counted at the end that receives them.">
        <Loaded query={detail}>{({ ends }) => <LinkTable ends={ends} inOrder />}</Loaded>
      </Card>
      <IncidentsCard query={incidents} />
      <Card title="Over time">
        <LinkCharts ends={ends} />
      </Card>
      <div className="columns">
        {ends.map((end) => (
          <CountersCard key={end} of="link" name={end} title={`Counters of ${end}`} />
        ))}
      </div>
    </Marks>
  );
}

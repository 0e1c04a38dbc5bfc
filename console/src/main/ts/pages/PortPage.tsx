import { useAtMoment } from '../api/queries';
import { Marks } from '../charts/Chart';
import { CountersCard } from '../charts/Counters';
import { PortCharts } from '../charts/subjects';
import { bitRate, bytes, duration, known } from '../format/units';
import { PortBadge } from '../parts/badges';
import { Card, EstimateFigure, Figure, Figures, Loaded, PageHead } from '../parts/Card';
import { IncidentsCard, useIncidents } from '../parts/IncidentList';
import { deviceOf, Name, Names } from '../parts/names';
import { PartActions } from '../parts/PartActions';
import { VoqTable } from '../parts/tables';

const SOURCES = { file: 'by the host map', lldp: 'by LLDP', description: 'by the port’s description' };

export function PortPage({ name }: { name: string }) {
  const detail = useAtMoment('/port', { name });
  const incidents = useIncidents(name);
  const host = detail.data?.host;
  return (
    <Marks value={incidents.data?.incidents ?? []}>
      <PageHead
        kind={
          <>
            Port of <Name kind="device" name={deviceOf(name)} />
          </>
        }
        title={name}
        badge={detail.data && <PortBadge up={detail.data.port?.up} />}
      >
        <PartActions name={name} />
      </PageHead>
      <Loaded query={detail}>
        {({ port, jobs }) => (
          <Figures>
            <Figure title="Host" note={host && [...host.nics, SOURCES[host.source]].join(', ')}>
              {host ? <Name kind="host" name={host.host} /> : 'unknown'}
            </Figure>
            {jobs.length > 0 && (
              <Figure title="Job">
                <Names kind="job" names={jobs} limit={2} />
              </Figure>
            )}
            <Figure title="To its host" note={port?.speed_bps ? `of ${bitRate(port.speed_bps)}` : undefined}>
              {known(port?.out_bps, bitRate)}
            </Figure>
            <EstimateFigure title="Queued toward it" of={port?.depth_bytes} unit={bytes} />
            <EstimateFigure title="p99 latency" of={port?.p99_ns} unit={duration} />
          </Figures>
        )}
      </Loaded>
      <IncidentsCard query={incidents} />
      <Card title="Over time">
        <div className="charts">
          <PortCharts name={name} />
        </div>
      </Card>
      {detail.data && (
        <Card state title="Who sends to it" note="Its VOQs, the deepest first.">
          <Loaded query={detail}>{({ voqs }) => <VoqTable voqs={voqs} />}</Loaded>
        </Card>
      )}
      <div className="columns">
        <CountersCard of="port" name={name} />
        {host && <CountersCard of="host" name={host.host} title={`Counters of ${host.host}`} />}
      </div>
    </Marks>
  );
}

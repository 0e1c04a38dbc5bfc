import { useAtMoment } from '../api/queries';
import { Marks } from '../charts/Chart';
import { Charts } from '../charts/Charts';
import { CountersCard } from '../charts/Counters';
import * as specs from '../charts/specs';
import { bitRate, bytes, duration, known } from '../format/units';
import { Card, Empty, EstimateFigure, Figure, Figures, Loaded, PageHead } from '../parts/Card';
import { IncidentsCard, useIncidents } from '../parts/IncidentList';
import { deviceOf, Name, voqName } from '../parts/names';

export function VoqPage({ name }: { name: string }) {
  const egress = name.slice(name.indexOf('|') + 1, name.lastIndexOf('|'));
  const port = useAtMoment('/port', { name: egress });
  const incidents = useIncidents(egress);
  return (
    <Marks value={incidents.data?.incidents ?? []}>
      <PageHead
        kind="Virtual output queue"
        title={name}
        note={
          <>
            Packets of class {name.slice(name.lastIndexOf('|') + 1)} wait here, on{' '}
            <Name kind="device" name={deviceOf(name)} />, for credits from <Name kind="port" name={egress} />.
          </>
        }
      />
      <Loaded query={port}>
        {({ voqs }) => {
          const voq = voqs.find((each) => voqName(each) === name);
          return !voq ? (
            <Empty>It is not known to be active at this moment.</Empty>
          ) : (
            <Figures>
              <Figure title="Drained" note={voq.guessed && 'guessed from port totals'}>
                {known(voq.drained_bps, bitRate)}
              </Figure>
              <EstimateFigure title="Credit rate" of={voq.credit_bps} unit={bitRate} />
              <EstimateFigure title="Peak depth" of={voq.depth_bytes} unit={bytes} />
              <EstimateFigure title="Mean wait" of={voq.wait_ns} unit={duration} />
            </Figures>
          );
        }}
      </Loaded>
      <IncidentsCard query={incidents} />
      <Card title="Over time">
        <div className="charts">
          <Charts of="voq" name={name} specs={Object.values(specs.voq)} />
        </div>
      </Card>
      <CountersCard of="voq" name={name} />
    </Marks>
  );
}

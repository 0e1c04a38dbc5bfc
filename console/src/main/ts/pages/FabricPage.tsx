import { useAtMoment } from '../api/queries';
import type { Schemas } from '../api/types';
import { Marks } from '../charts/Chart';
import { FabricCharts } from '../charts/subjects';
import { count, duration, elapsed, percent, sentence, whole } from '../format/units';
import { Card, Empty, EstimateFigure, Figure, Figures, Loaded } from '../parts/Card';
import { IncidentList, useIncidents } from '../parts/IncidentList';
import { LinkGrid } from '../parts/LinkGrid';
import { Linked, Name, PageLink } from '../parts/names';
import { DeviceTable, PortTable } from '../parts/tables';
import { TrafficGrid } from '../parts/TrafficGrid';
import { ActiveMaintenance } from './MaintenancePage';
import { useView } from '../view/view';

export function FabricPage() {
  const { overview, runs } = useView();
  if (!overview) {
    return (
      <Card title="No data yet">
        <Empty>
          Results show here a few seconds after the first counters arrive. If none do,{' '}
          <PageLink to="/targets">see what the targets say</PageLink>.
          {runs.runs.length > 0 && ' The store holds other runs: choose one above.'}
        </Empty>
      </Card>
    );
  }
  return <Fabric overview={overview} />;
}

function restsOn(latency: Schemas['Overview']['latency']): string {
  const [share, ageS] = [latency?.covered_share ?? 1, latency?.watermark_age_s ?? 0];
  return [share < 0.995 && `Of ${percent(share)} of packets`, ageS >= 5 && `Watermarks ${elapsed(1000 * ageS)} old`]
    .filter(Boolean)
    .join(' · ');
}

function Fabric({ overview }: { overview: Schemas['Overview'] }) {
  const { trust } = useView();
  const inRange = useIncidents().data?.incidents ?? [];
  const congestion = useAtMoment('/congestion');
  const { window: last, open_incidents: open } = overview;
  const others = inRange.filter(({ id }) => !open.some((each) => each.id === id)).length;
  const headroom = last?.worst_headroom;
  return (
    <Marks value={inRange}>
      <h1 className="hidden">The fabric</h1>
      {overview.warnings.map((warning) => (
        <p key={warning} className="banner warn">
          <Linked text={sentence(warning)} />
        </p>
      ))}
      <ActiveMaintenance />
      {last && (
        <Figures>
          <Figure
            title="Devices reporting"
            tone={last.devices_reporting < last.devices_known && 'warn'}
            note={<PageLink to="/devices">All devices</PageLink>}
          >
            {whole(last.devices_reporting)} <small>of {whole(last.devices_known)}</small>
          </Figure>
          <Figure
            title="Links up"
            tone={last.links_up < last.links_total && 'warn'}
            note={<PageLink to="/cables">Cables to replace</PageLink>}
          >
            {whole(last.links_up)} <small>of {whole(last.links_total)}</small>
          </Figure>
          <EstimateFigure
            title="Least headroom"
            of={headroom}
            unit={percent}
            tone={(headroom?.value ?? 0) < 0 && 'bad'}
            where={last.worst_leaf && <Name kind="device" name={last.worst_leaf} />}
          />
          <EstimateFigure title="p99 latency" of={overview.p99_ns} unit={duration} where={restsOn(overview.latency)} />
        </Figures>
      )}
      <Card
        state
        title="Open incidents"
        tools={others > 0 && <PageLink to="/incidents">{count(others, 'other')} in this range</PageLink>}
      >
        <IncidentList
          incidents={open}
          first={6}
          empty={trust === 'live' || trust === 'past' ? 'None at this moment.' : 'None was open when the data ended.'}
        />
      </Card>
      <Card title="Over time">
        <FabricCharts />
      </Card>
      <div className="columns">
        <LinkGrid />
        <TrafficGrid />
      </div>
      <div className="columns wide-first">
        <Card state title="Most congested ports" note="Paused ones first, then by latency.">
          <Loaded query={congestion}>
            {({ ports }) => <PortTable brief ports={ports} empty="No port is known to carry traffic at this time." />}
          </Loaded>
        </Card>
        <Card state title="Leaves with the least headroom" note="Capacity over demand in bursts.">
          <Loaded query={congestion}>
            {({ leaves }) => <DeviceTable brief devices={leaves} empty="No leaf’s headroom is known at this time." />}
          </Loaded>
        </Card>
      </div>
    </Marks>
  );
}

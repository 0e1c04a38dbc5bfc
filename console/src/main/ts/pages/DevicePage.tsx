import { useAtMoment } from '../api/queries';
import { Marks } from '../charts/Chart';
import { CountersCard } from '../charts/Counters';
import { DeviceCharts } from '../charts/subjects';
import { bitRate, byName, count, known, percent } from '../format/units';
import { StateBadge } from '../parts/badges';
import { Card, EstimateFigure, Figure, Figures, Loaded, PageHead } from '../parts/Card';
import { IncidentsCard, useIncidents } from '../parts/IncidentList';
import { PartActions } from '../parts/PartActions';
import { LinkTable, PortTable, roleOf, VoqTable } from '../parts/tables';

export function DevicePage({ name }: { name: string }) {
  const detail = useAtMoment('/device', { name });
  const incidents = useIncidents(name);
  const device = detail.data?.device;
  const leaf = device?.role !== 'fabric';
  return (
    <Marks value={incidents.data?.incidents ?? []}>
      <PageHead
        kind={device ? roleOf(device) : 'Device'}
        title={name}
        badge={device && <StateBadge state={device.state} />}
      >
        <PartActions name={name} />
      </PageHead>
      <Loaded query={detail}>
        {({ device }) =>
          leaf && (
            <Figures>
              <Figure title="Links up" tone={device.links_up !== device.links_total && 'warn'}>
                {device.links_up === null ? (
                  'unknown'
                ) : (
                  <>
                    {device.links_up} <small>of {device.links_total}</small>
                  </>
                )}
              </Figure>
              <Figure
                title="Fabric capacity"
                note={device.port_bps !== null && `for ${bitRate(device.port_bps)} of ports`}
              >
                {known(device.capacity_bps, bitRate)}
              </Figure>
              <EstimateFigure
                title="Headroom in bursts"
                of={device.headroom}
                unit={percent}
                tone={(device.headroom?.value ?? 0) < 0 && 'bad'}
              />
              <Figure
                title="Can lose, and not be slowed"
                tone={device.spare_links === 0 && 'warn'}
                note={device.spare_elements !== null && `or ${count(device.spare_elements, 'element')}`}
              >
                {known(device.spare_links, (links) => count(links, 'link'))}
              </Figure>
            </Figures>
          )
        }
      </Loaded>
      <IncidentsCard query={incidents} />
      {!detail.isPending && (
        <Card title="Over time">
          <div className="charts">
            <DeviceCharts name={name} leaf={leaf} />
          </div>
        </Card>
      )}
      {detail.data && (
        <Loaded query={detail}>
          {({ links, peer_ends: peerEnds, ports, voqs }) => (
            <>
              <Card
                state
                title="Fabric links"
                note={peerEnds.length > 0 && 'It reports none, so these are the far ends.'}
              >
                <LinkTable ends={[...links, ...peerEnds]} />
              </Card>
              {leaf && (
                <Card state title="Ports">
                  <PortTable ports={ports.toSorted((a, b) => byName(a.port, b.port))} />
                </Card>
              )}
              {leaf && (
                <Card state title="VOQs toward its ports" note="The deepest first.">
                  <VoqTable voqs={voqs} />
                </Card>
              )}
            </>
          )}
        </Loaded>
      )}
      <CountersCard of="device" name={name} />
    </Marks>
  );
}

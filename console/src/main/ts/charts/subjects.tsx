// The charts of each kind of subject, which its own page and an incident's page both show.
import { Charts } from './Charts';
import * as specs from './specs';

export const FabricCharts = () => (
  <div className="charts">
    <Charts of="latency" specs={[specs.latency]} />
    <Charts of="fabric" specs={Object.values(specs.fabric)} />
  </div>
);

export function DeviceCharts({ name, leaf }: { name: string; leaf: boolean }) {
  const { state, links, capacity, headroom } = specs.device;
  const { traffic, depth, pause } = specs.ports;
  return leaf ? (
    <>
      <Charts of="latency" name={name} specs={[{ ...specs.latency, title: 'Latency toward it' }]} />
      <Charts of="leaf" name={name} specs={[traffic, depth, pause]} />
      <Charts of="device" name={name} specs={[capacity, headroom, links]} />
    </>
  ) : (
    <Charts of="device" name={name} specs={[state, links]} />
  );
}

/** Each end in a column of its own, so that the two can be compared. */
export function LinkCharts({ ends }: { ends: string[] }) {
  return (
    <div className="columns">
      {ends.map((end) => (
        <div key={end} className="charts single">
          <Charts of="link" name={end} titled={end} specs={Object.values(specs.link)} />
        </div>
      ))}
    </div>
  );
}

export const PortCharts = ({ name }: { name: string }) => (
  <Charts of="port" name={name} specs={Object.values(specs.port)} />
);

export const GroupCharts = ({ of, name }: { of: 'host' | 'job'; name: string }) => (
  <Charts of={of} name={name} specs={Object.values(specs.ports)} />
);

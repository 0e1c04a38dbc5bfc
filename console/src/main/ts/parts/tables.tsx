// The tables of links, ports, VOQs and devices, which several pages show.
import type { Schemas } from '../api/types';
import { bitRate, byName, bytes, duration, number, percent, perSecond, whole } from '../format/units';
import { PortBadge, StateBadge } from './badges';
import { linkName, Name, portName, voqName } from './names';
import { estimateColumn, numberColumn, Table, type Column } from './Table';

type Link = Schemas['LinkWindow'];
type Port = Schemas['PortWindow'] & { host?: string | null };
type Voq = Schemas['VoqWindow'];
type Device = Schemas['DeviceWindow'];

const any = (value: number) => value > 0;

export function Load({ bps, of }: { bps: number | null; of: number | null }) {
  if (bps === null)
    return (
      <span className="muted" title="Unknown">
        –
      </span>
    );
  return (
    <>
      {bitRate(bps)}
      {of ? <meter value={bps} max={of} title={`${percent(bps / of)} of its speed`} /> : null}
    </>
  );
}

export const linkErrors = <Row,>(end: (row: Row) => Link | undefined): Column<Row>[] => [
  numberColumn('FEC fixed', (row) => end(row)?.fec_corrected_per_s, perSecond),
  numberColumn('FEC lost', (row) => end(row)?.fec_uncorrected_per_s, perSecond, any),
  numberColumn('CRC', (row) => end(row)?.crc_errors_per_s, perSecond, any),
];

/** Those that are out of use come first, and then those at risk. */
export function LinkTable({ ends, inOrder }: { ends: Link[]; inOrder?: boolean }) {
  const rows = inOrder
    ? ends
    : ends.toSorted(
        (a, b) =>
          Number(a.state === 'up') - Number(b.state === 'up') || b.risk - a.risk || byName(linkName(a), linkName(b)),
      );
  const columns: Column<Link>[] = [
    { title: 'End', by: linkName, cell: (end) => <Name kind="link" name={linkName(end)} /> },
    { title: 'State', by: (end) => end.state, cell: (end) => <StateBadge state={end.state} /> },
    {
      title: 'Far end',
      by: (end) => end.peer_device,
      cell: (end) =>
        end.peer_device ? (
          <>
            <Name kind="device" name={end.peer_device} />|
            <Name kind="link" name={`${end.peer_device}|${end.peer_link}`}>
              {end.peer_link}
            </Name>
          </>
        ) : (
          <span className="muted">unknown</span>
        ),
    },
    {
      ...numberColumn('In', (end) => end.in_bps, bitRate),
      cell: (end) => <Load bps={end.in_bps} of={end.speed_bps} />,
    },
    {
      ...numberColumn('Out', (end) => end.out_bps, bitRate),
      cell: (end) => <Load bps={end.out_bps} of={end.speed_bps} />,
    },
    numberColumn('Spray share', (end) => end.spray_share, number),
    ...linkErrors((end: Link) => end),
    numberColumn('Cells lost', (end) => end.loss_ratio, percent, any),
  ];
  return <Table rows={rows} columns={columns} rowKey={linkName} empty="No link has a result at this time." />;
}

export function PortTable({
  ports,
  brief,
  empty = 'No port has a result at this time.',
}: {
  ports: Port[];
  brief?: boolean;
  empty?: string;
}) {
  const full = (...columns: Column<Port>[]) => (brief ? [] : columns);
  const columns: Column<Port>[] = [
    { title: 'Port', by: portName, cell: (port) => <Name kind="port" name={portName(port)} /> },
    {
      title: 'Host',
      optional: true,
      by: (port) => port.host,
      cell: (port) => port.host && <Name kind="host" name={port.host} />,
    },
    ...full(
      { title: 'State', by: (port) => String(port.up), cell: (port) => <PortBadge up={port.up} /> },
      {
        ...numberColumn('From host', (port) => port.in_bps, bitRate),
        cell: (port) => <Load bps={port.in_bps} of={port.speed_bps} />,
      },
    ),
    {
      ...numberColumn('To host', (port) => port.out_bps, bitRate),
      cell: (port) => <Load bps={port.out_bps} of={port.speed_bps} />,
    },
    estimateColumn('Queued', (port) => port.depth_bytes, bytes),
    estimateColumn('p99 latency', (port) => port.p99_ns, duration),
    numberColumn('Host pauses it', (port) => port.pfc_in_per_s, perSecond, any),
    numberColumn('It pauses host', (port) => port.pfc_out_per_s, perSecond, any),
    ...full(numberColumn('Senders', (port) => port.senders, whole)),
  ];
  return <Table rows={ports} columns={columns} rowKey={portName} empty={empty} />;
}

export function VoqTable({ voqs }: { voqs: Voq[] }) {
  const egress = (voq: Voq) => `${voq.egress_device}|${voq.egress_port}`;
  const columns: Column<Voq>[] = [
    {
      title: 'VOQ',
      by: voqName,
      cell: (voq) => (
        <>
          <Name kind="voq" name={voqName(voq)} />
          {voq.guessed && <small> guessed from port totals</small>}
        </>
      ),
    },
    { title: 'From', by: (voq) => voq.ingress_device, cell: (voq) => <Name kind="device" name={voq.ingress_device} /> },
    { title: 'To', by: egress, cell: (voq) => <Name kind="port" name={egress(voq)} /> },
    numberColumn('Drained', (voq) => voq.drained_bps, bitRate),
    estimateColumn('Credit rate', (voq) => voq.credit_bps, bitRate),
    estimateColumn('Peak depth', (voq) => voq.depth_bytes, bytes),
    estimateColumn('Mean wait', (voq) => voq.wait_ns, duration),
    numberColumn('Dropped', (voq) => voq.dropped_bytes, bytes, any),
  ];
  return (
    <Table
      rows={voqs}
      columns={columns}
      rowKey={voqName}
      first={8}
      empty="No VOQ is known to be active at this time."
    />
  );
}

export function DeviceTable({ devices, brief, empty }: { devices: Device[]; brief?: boolean; empty: string }) {
  const full = (...columns: Column<Device>[]) => (brief ? [] : columns);
  const linksDown = ({ links_up: up, links_total: total }: Device) =>
    up === null || total === null ? null : total - up;
  const columns: Column<Device>[] = [
    { title: 'Device', by: (row) => row.device, cell: (row) => <Name kind="device" name={row.device} /> },
    ...full(
      { title: 'Role', by: (row) => row.role, cell: (row) => roleOf(row) },
      { title: 'State', by: (row) => row.state, cell: (row) => <StateBadge state={row.state} /> },
    ),
    {
      ...numberColumn('Links up', linksDown, whole),
      cell: (row) =>
        linksDown(row) === null ? (
          '–'
        ) : (
          <span className={linksDown(row) ? 'alarming' : undefined}>
            {row.links_up} of {row.links_total}
          </span>
        ),
    },
    ...full(
      numberColumn('Capacity', (row) => row.capacity_bps, bitRate),
      estimateColumn('Burst demand', (row) => row.demand_bps, bitRate),
    ),
    estimateColumn('Headroom', (row) => row.headroom, percent),
    numberColumn('Spare links', (row) => row.spare_links, whole),
    ...full(numberColumn('Spare elements', (row) => row.spare_elements, whole)),
  ];
  return <Table rows={devices} columns={columns} rowKey={(row) => row.device} first={50} empty={empty} />;
}

export const roleOf = ({ role }: Device) =>
  role === 'leaf' ? 'Leaf' : role === 'fabric' ? 'Fabric element' : 'Device';

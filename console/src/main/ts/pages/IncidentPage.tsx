import type { ReactNode } from 'react';
import { useChange, useCurrent } from '../api/queries';
import type { HandledIncident, Incident, Schemas } from '../api/types';
import { Marks } from '../charts/Chart';
import { CountersCard } from '../charts/Counters';
import { DeviceCharts, FabricCharts, GroupCharts, LinkCharts, PortCharts } from '../charts/subjects';
import { iso } from '../format/time';
import { amount, bitRate, elapsed, estimate, sentence } from '../format/units';
import { Badge, SeverityBadge } from '../parts/badges';
import { Card, Loaded, PageHead, Problem } from '../parts/Card';
import { IncidentHistory } from '../parts/IncidentHistory';
import { EFFECTS, IncidentList } from '../parts/IncidentList';
import { Linked, Name, Names, namesIn, PageLink, Time } from '../parts/names';
import { PartActions } from '../parts/PartActions';
import { ReportButton } from '../parts/ReportButton';
import type { ChosenTime } from '../view/address';
import { useOwnTime, useView } from '../view/view';

type Detail = Schemas['IncidentDetail'];

export function IncidentPage({ id }: { id: string }) {
  const query = useCurrent('/incident', { id });
  const { overview } = useView();
  const moving = useOwnTime(query.data && overview && around(query.data.incident, overview));
  return <Loaded query={query}>{(detail) => <Worked detail={detail} plotted={!moving} />}</Loaded>;
}

/** An open incident is followed live. One that has ended opens on the moment at which the twin saw it. */
function around(
  { start, detected, end }: Incident,
  { window_ns: windowNs, first, last }: Schemas['Overview'],
): ChosenTime {
  const startMs = Date.parse(start);
  const marginMs = Math.max((30 * windowNs) / 1e6, (Date.parse(end ?? last) - startMs) / 2);
  const from = iso(Math.min(startMs, Math.max(Date.parse(first), 1000 * Math.floor((startMs - marginMs) / 1000))));
  return end
    ? { from, to: iso(Math.min(Date.parse(last), 1000 * Math.ceil((Date.parse(end) + marginMs) / 1000))), at: detected }
    : { from };
}

function Worked({ detail, plotted }: { detail: Detail; plotted: boolean }) {
  const { incident, subject_kind: kind, cause, consequences } = detail;
  const { id, subject, peer, start, end, acknowledged, closed } = incident;
  const names = namesIn(incident);
  const ends = kind === 'link' && peer ? [subject, peer] : [subject];
  return (
    <Marks value={[incident, ...consequences]}>
      <PageHead
        kind={
          <>
            Incident,{' '}
            {end ? (
              <>
                from <Time of={start} /> to <Time of={end} near={start} withZone />,{' '}
                {elapsed(Date.parse(end) - Date.parse(start))}
              </>
            ) : (
              <>
                open since <Time of={start} withZone />
              </>
            )}
          </>
        }
        title={incident.title}
        badge={
          <>
            <SeverityBadge of={incident} />
            {end && <Badge tone="good">Ended</Badge>}
            {closed ? (
              <Badge tone="blank">Closed by {closed.by}</Badge>
            ) : (
              acknowledged && <Badge tone="info">Acknowledged by {acknowledged.by}</Badge>
            )}
            {incident.returned && !closed && <Badge tone="warn">Returned after it was closed</Badge>}
          </>
        }
        note={<Linked text={sentence(incident.summary)} names={names} />}
      >
        <Actions incident={incident} />
      </PageHead>
      {cause && (
        <Card title="It follows from" note="Work on this first.">
          <IncidentList incidents={[cause]} empty="" />
        </Card>
      )}
      <div className="columns wide-first">
        <div className="stack">
          <Card title="What to do next">
            <p className="advice">{incident.advice}</p>
            {incident.avoid_hosts && (
              <p>
                Keep new jobs off <code>{incident.avoid_hosts}</code>.
              </p>
            )}
            <div className="row">
              <PartActions name={subject} drains={kind !== 'host' && !/_down$/.test(incident.kind)} />
              {/_down$|_isolated$|redundancy/.test(incident.kind) && kind !== 'host' && (
                <PageLink className="button" to="/what-if" with={{ ask: 'each' }}>
                  What if one more fails?
                </PageLink>
              )}
              <ReportButton of={{ incident: id }} file={`incident-${id}`}>
                Save a report for the vendor
              </ReportButton>
            </div>
          </Card>
          <Card title="Evidence and impact">
            <ul className="evidence">
              {incident.evidence.map((line) => (
                <li key={line}>
                  <Linked text={sentence(line)} names={names} />
                </li>
              ))}
            </ul>
            <Impact incident={incident} kind={kind} ends={ends} />
          </Card>
        </div>
        <IncidentHistory detail={detail} />
      </div>
      {consequences.length > 0 && (
        <Card title="Its consequences">
          <IncidentList incidents={consequences} first={5} empty="" />
        </Card>
      )}
      {plotted && <Plots incident={incident} kind={kind} ends={ends} />}
    </Marks>
  );
}

function Actions({ incident: { id, acknowledged, closed } }: { incident: HandledIncident }) {
  const act = useChange('/incidents/{id}/actions', { id });
  const button = (action: Schemas['Action'], words: string, className?: string) => (
    <button className={className} aria-disabled={act.pending} onClick={() => act.pending || act.make({ action })}>
      {words}
    </button>
  );
  return (
    <>
      <Problem>{act.error?.message}</Problem>
      {!closed &&
        (acknowledged ? button('unacknowledge', 'Take back') : button('acknowledge', 'Acknowledge', 'primary'))}
      {closed ? button('reopen', 'Reopen') : button('close', 'Close')}
    </>
  );
}

type Subject = { incident: HandledIncident; kind: Schemas['PartKind']; ends: string[] };

function Impact({ incident: { impact, jobs, children }, kind, ends }: Subject) {
  const listed = (of: Parameters<typeof Names>[0]['kind'], names: string[] = []) =>
    names.length > 0 && <Names kind={of} names={names} limit={6} />;
  const lost = impact?.cells_lost?.low ? estimate(impact.cells_lost, amount) : undefined;
  const facts: Record<string, ReactNode> = {
    Where: ends.map((name, index) => (
      <span key={name}>
        {index > 0 && ' ↔ '}
        <Name kind={kind} name={name} />
      </span>
    )),
    Effect: impact && (EFFECTS[impact.effect] || 'Not known'),
    'Capacity lost': impact?.capacity_lost_bps ? bitRate(impact.capacity_lost_bps) : undefined,
    'Cells lost': lost && `${lost.figure}${lost.band && ` (${lost.band})`}`,
    Jobs: listed('job', jobs),
    Leaves: listed('device', impact?.leaves),
    Ports: listed('port', impact?.ports),
    'Top senders': listed('part', impact?.top_senders),
    'Also held up': listed('port', impact?.victims),
    'Down with it': listed('part', children),
  };
  return (
    <dl className="pairs">
      {Object.entries(facts).map(
        ([title, fact]) =>
          fact && (
            <div key={title}>
              <dt>{title}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Plots({ incident: { subject, impact }, kind, ends }: Subject) {
  return (
    <>
      <Card title="The evidence over time">
        {kind === 'link' ? (
          <LinkCharts ends={ends} />
        ) : (
          <div className="charts">
            {kind === 'port' && <PortCharts name={subject} />}
            {kind === 'host' && <GroupCharts of="host" name={subject} />}
            {kind === 'device' && <DeviceCharts name={subject} leaf={impact?.leaves.includes(subject) ?? false} />}
          </div>
        )}
      </Card>
      <Card title="The fabric meanwhile">
        <FabricCharts />
      </Card>
      <div className="columns">
        {ends.map((name) => (
          <CountersCard key={name} of={kind} name={name} title={`Counters of ${name}`} />
        ))}
      </div>
    </>
  );
}

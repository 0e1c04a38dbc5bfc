import type { ReactNode } from 'react';
import { useState } from 'react';
import { useChange, useInRange, type Query } from '../api/queries';
import type { HandledIncident, Incident, Schemas } from '../api/types';
import { count, elapsed, sentence } from '../format/units';
import { useView } from '../view/view';
import { SeverityBadge } from './badges';
import { Card, Empty, Loaded, Problem } from './Card';
import { causesFirst } from './incidentOrder';
import { Linked, Name, Names, namesIn, Time } from './names';

type Listed = Incident & Partial<HandledIncident>;

export const EFFECTS = { slowed: 'Traffic was slowed', absorbed: 'Traffic was not slowed', unknown: '' };

export function IncidentList({
  incidents,
  empty,
  first = 50,
}: {
  incidents: Listed[];
  empty: ReactNode;
  first?: number;
}) {
  const [all, setAll] = useState(false);
  const rows = causesFirst(incidents);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <>
      <ul className="incidents">
        {rows.slice(0, all ? undefined : first).map(({ incident, depth }) => (
          <Row key={incident.id} incident={incident} follows={depth > 0} />
        ))}
      </ul>
      {!all && rows.length > first && (
        <button className="text more" onClick={() => setAll(true)}>
          Show all {rows.length}
        </button>
      )}
    </>
  );
}

function Row({ incident, follows }: { incident: Listed; follows: boolean }) {
  const { atMs, toMs, overview, trust, following } = useView();
  const act = useChange('/incidents/{id}/actions', { id: incident.id });
  const { start, end, acknowledged, closed, jobs = [], notes = [] } = incident;
  // The list is of the whole range, and the headline of one moment, which may be before the twin saw this.
  const later = !following && Date.parse(incident.detected) > atMs;
  const knownMs = Math.min(toMs, Date.parse(overview?.data_time ?? start));
  const facts: ReactNode[] = [
    incident.impact && EFFECTS[incident.impact.effect],
    jobs.length > 0 && (
      <>
        {jobs.length === 1 ? 'Job' : 'Jobs'} <Names kind="job" names={jobs} limit={3} />
      </>
    ),
    closed ? `Closed by ${closed.by}` : acknowledged && `Acknowledged by ${acknowledged.by}`,
    overview?.in_maintenance.includes(incident.id) && 'In maintenance',
    incident.returned && !closed && 'Returned after it was closed',
    notes.length > 0 && count(notes.length, 'note'),
  ].filter(Boolean);
  return (
    <li className={[follows && 'follows', (end || later || closed) && 'over'].filter(Boolean).join(' ')}>
      <SeverityBadge of={incident} />
      <div>
        <strong>
          <Name kind="incident" name={incident.id}>
            {incident.title}
          </Name>
        </strong>{' '}
        <span className="summary">
          <Linked text={sentence(incident.summary)} names={namesIn(incident)} />
        </span>
        <p className="facts">
          {facts.map((fact, index) => (
            <span key={index}>{fact}</span>
          ))}
        </p>
        <Problem>{act.error?.message}</Problem>
      </div>
      <p className="when">
        <span>
          <Time of={start} />
          {end && (
            <>
              {' '}
              to <Time of={end} near={start} />
            </>
          )}
        </span>
        <small>
          {later
            ? 'Seen after this moment'
            : end
              ? `Ended after ${elapsed(Date.parse(end) - Date.parse(start))}`
              : trust === 'live' || trust === 'past'
                ? `Open for ${elapsed(knownMs - Date.parse(start))}`
                : 'Open when last seen'}
        </small>
      </p>
      <span>
        {acknowledged === null && !end && !closed && !follows && following && (
          <button disabled={act.pending} onClick={() => act.make({ action: 'acknowledge' })}>
            Acknowledge
          </button>
        )}
      </span>
    </li>
  );
}

/** The incidents of the range that name a part, for its list and for the marks on its charts. */
export const useIncidents = (...part: string[]) => useInRange('/incidents', { part });

export function IncidentsCard({ query }: { query: Query<Schemas['Incidents']> }) {
  if (query.data?.incidents.length === 0) return null;
  return (
    <Card title="Incidents in this range">
      <Loaded query={query}>{({ incidents }) => <IncidentList incidents={incidents} first={4} empty="" />}</Loaded>
    </Card>
  );
}

import { useInRange } from '../api/queries';
import type { Schemas } from '../api/types';
import { iso } from '../format/time';
import { count, duration, number, sentence } from '../format/units';
import { StateBadge } from '../parts/badges';
import { Card, Loaded, PageHead } from '../parts/Card';
import { Linked, Name, Time } from '../parts/names';
import { estimateColumn, numberColumn, Table, type Column } from '../parts/Table';
import { linkErrors } from '../parts/tables';
import { useView } from '../view/view';

type Cable = Schemas['Cable'];

const COLUMNS: Column<Cable>[] = [
  { title: 'Suspect end', by: (cable) => cable.suspect, cell: (cable) => <End end={cable.location.near} /> },
  {
    title: 'Other end',
    by: (cable) => cable.peer,
    cell: ({ location }) => (location.far ? <End end={location.far} /> : 'unknown'),
  },
  {
    title: 'Label',
    optional: true,
    by: (cable) => cable.location.label || null,
    cell: (cable) => cable.location.label,
  },
  {
    title: 'What to do',
    cell: ({ advice, evidence }) => (
      <span className="prose">
        <Linked text={sentence(advice) || 'Nothing is wrong with it now.'} />
        {evidence.map((line) => (
          <small key={line} className="band">
            {sentence(line)}
          </small>
        ))}
      </span>
    ),
  },
  {
    title: 'State',
    optional: true,
    by: (cable) => cable.ends[0]?.state,
    cell: ({ ends: [end] }) => end && <StateBadge state={end.state} />,
  },
  numberColumn('Risk', (cable) => cable.risk, number),
  ...linkErrors((cable: Cable) => cable.ends[0]),
  estimateColumn(
    'Isolated in',
    (cable) => cable.ends[0]?.isolation_in_s,
    (seconds) => duration(1e9 * seconds),
  ),
  {
    title: 'Last incident',
    by: (cable) => cable.incidents.at(-1)?.start,
    cell: ({ incidents }) =>
      incidents.slice(-1).map((last) => (
        <span key={last.id}>
          <Name kind="incident" name={last.id}>
            {last.title || sentence(last.kind.replaceAll('_', ' '))}
          </Name>
          <small className="band">
            <Time of={last.start} />
            {incidents.length > 1 && `, after ${incidents.length - 1} more`}
          </small>
        </span>
      )),
  },
];

function End({ end: { end, faceplate, rack } }: { end: Schemas['CableEnd'] }) {
  return (
    <>
      <Name kind="part" name={end} />
      <small className="band">
        {[faceplate && `port ${faceplate}`, rack && `rack ${rack}`].filter(Boolean).join(', ')}
      </small>
    </>
  );
}

export function CablesPage() {
  const { chosen, atMs } = useView();
  const query = useInRange('/cables', { at: chosen.at && iso(atMs) });
  const { cables_seen: seen, cables_unjudged: unjudged = 0 } = query.data ?? {};
  return (
    <>
      <PageHead
        title="Cables to replace"
        note="By their errors and their light at this moment, and then by their incidents in the range."
      />
      {unjudged > 0 && (
        <p className="banner warn">
          {count(unjudged, 'cable')} cannot be judged, for want of a state or of error counters. They may be bad too.
        </p>
      )}
      <Card state title="Worst first" note={seen !== undefined && `Of ${count(seen, 'cable')} seen.`}>
        <Loaded query={query}>
          {({ cables }) => (
            <Table
              rows={cables}
              columns={COLUMNS}
              rowKey={(cable) => cable.suspect}
              first={50}
              empty={seen ? 'No cable that can be judged is at risk.' : 'No cable is known at this time.'}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

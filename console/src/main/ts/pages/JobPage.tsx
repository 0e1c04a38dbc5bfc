import { SELDOM_MS, useCurrent } from '../api/queries';
import type { Schemas } from '../api/types';
import { Marks } from '../charts/Chart';
import { GroupCharts } from '../charts/subjects';
import { iso } from '../format/time';
import { bitRate, count, duration, percent, sentence } from '../format/units';
import { Badge, type Tone } from '../parts/badges';
import { Card, Loaded, PageHead } from '../parts/Card';
import { IncidentList } from '../parts/IncidentList';
import { Linked, Name, namesIn, Time } from '../parts/names';
import { estimateColumn, numberColumn, Table, type Column } from '../parts/Table';
import { useOwnTime, useView } from '../view/view';

const VERDICTS: Record<Schemas['Job']['verdict'], [Tone, string]> = {
  yes: ['bad', 'Yes'],
  no: ['good', 'No'],
  cannot_tell: ['blank', 'Cannot tell'],
};

const PORTS: Column<Schemas['JobPort']>[] = [
  { title: 'Port', cell: (row) => <Name kind="port" name={row.port} /> },
  { title: 'Host', cell: (row) => row.host && <Name kind="host" name={row.host} /> },
  estimateColumn('p99 of its worst window', (row) => row.worst_p99_ns, duration),
  numberColumn('Mean to host', (row) => row.mean_out_bps, bitRate),
  numberColumn(
    'Windows in which its host paused it',
    (row) => row.pausing_share,
    percent,
    (share) => share > 0,
  ),
];

const CAUSES: Record<Schemas['Cause'], string> = {
  network: 'The network',
  host: 'A host',
  job: 'The job itself',
  none: '',
  unknown: '',
};

/** It opens on the job's whole time. A range that is then chosen is held against the job's own baseline. */
export function JobPage({ name }: { name: string }) {
  const { chosen, fromMs } = useView();

  const query = useCurrent(
    '/job',
    { name, from: chosen.last ? iso(fromMs - (fromMs % SELDOM_MS)) : chosen.from, to: chosen.to },
    SELDOM_MS,
  );
  const { attempts = [], suspects = [] } = query.data ?? {};
  const moving = useOwnTime(attempts[0] && { from: attempts[0].start, to: attempts.at(-1)?.end ?? undefined });
  const incidents = [
    ...new Map(attempts.flatMap((attempt) => attempt.incidents).map((each) => [each.id, each])).values(),
  ];
  const linked = (text: string) => (
    <Linked text={sentence(text)} names={[...suspects, ...incidents.flatMap(namesIn)]} />
  );
  const remarks = attempts.flatMap(({ notes, hosts_without_data: silent }) => [
    ...notes,
    ...(silent ? [`no metrics came from ${silent}`] : []),
  ]);
  return (
    <Marks value={incidents}>
      <PageHead
        kind="Job"
        title={[name, query.data?.name].filter(Boolean).join(' ')}
        note={
          query.data && (
            <>
              {query.data.user && `Of ${query.data.user}, `}on {attempts.at(-1)?.hosts}.
            </>
          )
        }
      />
      <Loaded query={query}>
        {({ verdict, reason }) => (
          <>
            <Card title="Was it the network?" note="Drag on a chart to ask about that time alone.">
              <p className="verdict">
                <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge> <span>{linked(reason)}</span>
              </p>
              <dl className="pairs">
                {attempts
                  .flatMap(({ evidence }) => evidence)
                  .map((suspect, index) => (
                    <div key={index}>
                      <dt>{CAUSES[suspect.cause] || 'Unexplained'}</dt>
                      <dd>
                        {suspect.name && (
                          <b>
                            <Name kind="part" name={suspect.name} />
                          </b>
                        )}
                        {suspect.evidence.map((line) => (
                          <p key={line}>{linked(line)}</p>
                        ))}
                      </dd>
                    </div>
                  ))}
              </dl>
              <ul className="evidence muted">
                {remarks.map((line, index) => (
                  <li key={index}>{linked(line)}</li>
                ))}
              </ul>
            </Card>
            {!moving && (
              <Card title="Over time">
                <div className="charts">
                  <GroupCharts of="job" name={name} />
                </div>
              </Card>
            )}
            {incidents.length > 0 && (
              <Card title="Incidents that touched it">
                <IncidentList incidents={incidents} first={8} empty="" />
              </Card>
            )}
            {attempts.map((attempt) => (
              <Card
                key={attempt.start}
                title="Its worst ports"
                note={
                  <>
                    From <Time of={attempt.from} />, on {count(attempt.ports, 'port')}, with counters for{' '}
                    {percent(attempt.coverage)} of their time.
                  </>
                }
              >
                <Table
                  rows={attempt.queues}
                  columns={PORTS}
                  rowKey={(row) => row.port}
                  empty="None of its ports has counters."
                />
              </Card>
            ))}
          </>
        )}
      </Loaded>
    </Marks>
  );
}

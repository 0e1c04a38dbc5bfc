import { navigate } from 'wouter/use-browser-location';
import { useChange } from '../api/queries';
import type { Estimate, Schemas } from '../api/types';
import { bitRate, count, duration, estimate, factor, known, percent, sentence, whole } from '../format/units';
import { addressOf, NO_TIME, useAddress } from '../view/address';
import { VerdictBadge } from './badges';
import { EstimateFigure, Figure, Figures } from './Card';
import { Linked, Name, Names, Time } from './names';
import { estimateColumn, numberColumn, Table, type Column } from './Table';
import { WindowForm } from './WindowForm';

type Failure = Schemas['Failure'];

const short = (headroom: number) => headroom < 0;

/** A job that is cut off has a least slowdown, and no value. */
const neverEnds = (slowdown: Estimate) => slowdown?.value === null && slowdown.high === null && slowdown.low > 0;

function slowdownColumn<Row extends { slowdown: Estimate }>(): Column<Row> {
  const column = estimateColumn<Row>('Collectives take', (row) => row.slowdown, factor);
  return { ...column, cell: (row) => (neverEnds(row.slowdown) ? 'for ever' : column.cell(row)) };
}

const FAILURES: Column<Failure>[] = [
  {
    title: 'Loss of',
    by: (row) => row.part,
    cell: ({ part, peer }) =>
      peer ? (
        <>
          <Name kind="link" name={part} /> ↔ <Name kind="link" name={peer} />
        </>
      ) : (
        <Name kind="device" name={part} />
      ),
  },
  { title: 'Verdict', cell: (row) => <VerdictBadge verdict={row.verdict} /> },
  slowdownColumn(),
  numberColumn('Least headroom', (row) => row.headroom, percent, short),
  { title: 'On', cell: (row) => row.worst_leaf && <Name kind="device" name={row.worst_leaf} /> },
];

const LEAVES: Column<Schemas['WhatIfLeaf']>[] = [
  { title: 'Leaf', cell: (row) => <Name kind="device" name={row.leaf} /> },
  {
    title: 'Capacity',
    numeric: true,
    cell: (row) => `${known(row.baseline_capacity_bps, bitRate)} → ${known(row.capacity_bps, bitRate)}`,
  },
  numberColumn('Headroom now', (row) => row.baseline_headroom, percent, short),
  numberColumn('After', (row) => row.headroom, percent, short),
];

const JOBS: Column<Schemas['WhatIfJob']>[] = [
  {
    title: 'Traffic',
    cell: (row) => (
      <>
        <Linked text={sentence(row.name)} />, {count(row.ports.length, 'port')}
      </>
    ),
  },
  { title: 'Verdict', cell: (row) => <VerdictBadge verdict={row.verdict} /> },
  slowdownColumn(),
];

const Failures = ({ rows }: { rows: Failure[] }) => (
  <Table
    rows={rows}
    columns={FAILURES}
    rowKey={(row) => row.part}
    first={20}
    empty="No working element or cable is known."
  />
);

const Doubts = ({ doubts }: { doubts: string[] }) =>
  doubts.map((doubt) => (
    <p key={doubt} className="banner warn">
      Nothing can be called safe: <Linked text={doubt} />.
    </p>
  ));

export function Answer({ answer }: { answer: Schemas['WhatIf'] }) {
  const leaves = answer.worst_leaves.map(({ leaf }) => leaf);
  const slowdown = (title: string, of: Estimate) =>
    neverEnds(of) ? (
      <Figure title={title} tone="bad">
        for ever
      </Figure>
    ) : (
      <EstimateFigure title={title} of={of} unit={factor} />
    );
  return (
    <>
      <p className="verdict">
        <VerdictBadge verdict={answer.verdict} />{' '}
        <span>
          <Linked text={sentence(answer.reason)} names={leaves} />
        </span>
      </p>
      <Doubts doubts={answer.doubts.filter((doubt) => doubt !== answer.reason)} />
      <Figures>
        {slowdown('Collectives take', answer.slowdown)}
        {slowdown('Iterations take', answer.iteration_slowdown)}
        <EstimateFigure
          title="p99 latency"
          where={`Was ${estimate(answer.baseline.latency.p99_ns, duration).figure}`}
          of={answer.latency.p99_ns}
          unit={duration}
        />
      </Figures>
      <div className="columns">
        <div>
          <h3>The tightest leaves</h3>
          <Table
            rows={answer.worst_leaves}
            columns={LEAVES}
            rowKey={(row) => row.leaf}
            empty="No leaf’s load is known."
          />
        </div>
        <div>
          <h3>The jobs</h3>
          <Table
            rows={answer.jobs}
            columns={JOBS}
            rowKey={(row) => row.ports.join()}
            first={5}
            empty="No traffic was seen."
          />
        </div>
      </div>
      {answer.next_failures.length > 0 && (
        <div>
          <h3>If one more part fails, at worst</h3>
          <Failures rows={answer.next_failures} />
        </div>
      )}
      <ul className="evidence muted">
        {answer.already_down.length > 0 && (
          <li>
            Already down, and counted: <Names kind="part" names={answer.already_down} />.
          </li>
        )}
        {answer.notes.map((note) => (
          <li key={note}>
            <Linked text={sentence(note)} />
          </li>
        ))}
        <li>
          From the traffic of <Time of={answer.data.from} /> to{' '}
          <Time of={answer.data.to} near={answer.data.from} withZone /> alone. <code>fabric-twin what-if</code> takes a
          longer range.
        </li>
      </ul>
    </>
  );
}

export function Ranking({ answer }: { answer: Schemas['Ranking'] }) {
  const all = answer.failures.length + answer.omitted;
  return (
    <>
      <p className="verdict">
        <VerdictBadge verdict={answer.verdict} />
        <span>
          {whole(answer.counts.safe ?? 0)} of {count(all, 'single failure')} would be safe.
          {answer.omitted > 0 && ` The worst ${answer.failures.length} are listed.`}
        </span>
      </p>
      <Doubts doubts={answer.doubts} />
      <Failures rows={answer.failures} />
    </>
  );
}

export function UpgradePlan({ answer: { verdict, waves, blocked, doubts } }: { answer: Schemas['UpgradePlan'] }) {
  const { query } = useAddress();
  const plan = useChange('/maintenance/plans');
  const columns: Column<Schemas['Wave']>[] = [
    { title: 'Wave', cell: (wave) => waves.indexOf(wave) + 1 },
    {
      title: 'Elements',
      cell: (wave) => (
        <span className="prose">
          <Names kind="device" names={wave.elements} />
        </span>
      ),
    },
    slowdownColumn(),
    numberColumn('Least headroom', (wave) => wave.headroom, percent, short),
  ];
  return (
    <>
      <p className="verdict">
        <VerdictBadge verdict={verdict} />
        <span>
          {count(waves.flatMap(({ elements }) => elements).length, 'element')} can be upgraded, in{' '}
          {count(waves.length, 'wave')}.
          {blocked.length > 0 &&
            ` ${count(blocked.length, 'element is', 'elements are')} not safe to drain even alone.`}
        </span>
      </p>
      <Doubts doubts={doubts} />
      {waves.length > 0 && (
        <Table rows={waves} columns={columns} rowKey={(wave) => wave.elements.join()} first={20} empty="" />
      )}
      {blocked.length > 0 && <Failures rows={blocked} />}
      {waves.length > 0 && (
        <WindowForm
          length="Each wave lasts"
          submit="Schedule these waves"
          change={plan}
          onSubmit={(terms) =>
            plan.make({ ...terms, waves: waves.map(({ elements }) => elements) }, () =>
              navigate(addressOf('/maintenance', query, NO_TIME)),
            )
          }
        />
      )}
    </>
  );
}

import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { read } from '../api/client';
import { useChange, useCurrent } from '../api/queries';
import type { Schemas } from '../api/types';
import { iso } from '../format/time';
import { sentence } from '../format/units';
import { Badge, type Tone } from '../parts/badges';
import { Card, Loaded, PageHead, Problem } from '../parts/Card';
import { Linked, Name, Names, PageLink, Time } from '../parts/names';
import { Table, type Column } from '../parts/Table';
import { WindowForm } from '../parts/WindowForm';
import { NameInput } from '../shell/NameInput';
import { useAddress } from '../view/address';
import { useView } from '../view/view';

type Window = Schemas['MaintenanceWindow'];

const WEEK_MS = 604_800_000;
const STATES: Record<Window['state'], Tone> = { active: 'info', planned: 'blank', over: 'blank', cancelled: 'blank' };
const OUTCOMES: Record<Schemas['Gate']['outcome'], Tone> = { go: 'good', wait: 'warn', stop: 'bad' };

const isPending = ({ state }: Window) => state === 'active' || state === 'planned';

const COLUMNS: Column<Window>[] = [
  { title: 'State', cell: ({ state }) => <Badge tone={STATES[state]}>{sentence(state)}</Badge> },
  {
    title: 'Parts',
    cell: ({ parts, wave }) => (
      <span className="prose">
        {wave > 0 && `Wave ${wave}: `}
        <Names kind="part" names={parts} limit={4} />
      </span>
    ),
  },
  { title: 'From', by: (row) => row.from, cell: (row) => <Time of={row.from} /> },
  { title: 'Until', cell: (row) => <Time of={row.ended?.at ?? row.until} /> },
  { title: 'Reason', cell: (row) => <span className="prose">{row.reason}</span> },
  {
    title: 'By',
    cell: ({ added, ended }) => (
      <>
        {added?.by}
        {ended && `, ended by ${ended.by}`}
      </>
    ),
  },
];

export function MaintenancePage() {
  const [since] = useState(() => iso(Date.now() - WEEK_MS));
  const query = useCurrent('/maintenance', { from: since });
  const windows = query.data?.windows ?? [];
  const plans = new Set(windows.filter((each) => each.plan && isPending(each)).map(({ plan }) => plan));
  const past = windows.filter((each) => !isPending(each)).reverse();
  return (
    <>
      <PageHead title="Maintenance" note="While a part is in its window, its incidents raise no alert.">
        <PageLink className="button" to="/what-if" with={{ ask: 'upgrade' }}>
          Plan an upgrade in waves
        </PageLink>
      </PageHead>
      <Card title="Add a window">
        <NewWindow />
      </Card>
      {[...plans].map((plan) => (
        <Upgrade
          key={plan}
          plan={plan}
          waves={windows.filter((each) => each.plan === plan).sort((a, b) => a.wave - b.wave)}
        />
      ))}
      <Card title="Active and planned">
        <Loaded query={query}>
          {() => (
            <Table
              rows={windows.filter((each) => !each.plan && isPending(each))}
              rowKey={({ id }) => id}
              first={50}
              empty={`No ${windows.some((each) => each.plan && isPending(each)) ? 'other ' : ''}window is active or planned.`}
              columns={[
                ...COLUMNS,
                {
                  title: 'Action',
                  cell: (row) => <End id={row.id} words={row.state === 'active' ? 'End now' : 'Cancel'} />,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {past.length > 0 && (
        <Card title="The last 7 days">
          <Table rows={past} columns={COLUMNS} rowKey={({ id }) => id} empty="" />
        </Card>
      )}
    </>
  );
}

function NewWindow() {
  const [typed, setTyped] = useState(useAddress().query.get('parts') ?? '');
  const add = useChange('/maintenance');
  const earlier = typed.slice(0, typed.lastIndexOf(',') + 1);
  const parts = typed
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  return (
    <WindowForm
      length="For"
      submit="Add window"
      change={add}
      onSubmit={(terms) => add.make({ ...terms, parts }, () => setTyped(''))}
    >
      <label className="grow">
        Devices, cables or hosts
        <NameInput
          label="Parts"
          placeholder="With commas between them"
          kinds={['device', 'link', 'port', 'host']}
          value={typed}
          sought={typed.slice(earlier.length)}
          onChange={setTyped}
          onPick={({ name }) => setTyped(`${earlier} ${name}`.trim())}
        />
      </label>
    </WindowForm>
  );
}

function End({ id, words }: { id: string; words: string }) {
  const end = useChange('/maintenance/{id}/end', { id });
  return (
    <>
      <button disabled={end.pending} onClick={() => end.make({})}>
        {words}
      </button>
      <Problem>{end.error?.message}</Problem>
    </>
  );
}

/** The gate is asked about the last wave that has begun, or about the plan where none has. */
function Upgrade({ plan, waves }: { plan: string; waves: Window[] }) {
  const begun = waves.findLast(({ state }) => state === 'active' || state === 'over');
  return (
    <Card title="Upgrade" note={waves[0]?.reason} tools={<End id={plan} words="Cancel what is left" />}>
      <Table
        rows={waves}
        columns={COLUMNS.filter(({ title }) => title !== 'Reason')}
        rowKey={({ id }) => id}
        first={20}
        empty=""
      />
      <Gate
        key={begun?.id}
        id={begun?.id ?? plan}
        question={begun ? `Is wave ${begun.wave} back, and the next safe?` : 'Is the first wave safe?'}
      />
    </Card>
  );
}

function Gate({ id, question }: { id: string; question: string }) {
  const { scope, trust } = useView();
  const [answer, setAnswer] = useState<Schemas['Gate'] & { atMs: number }>();
  const show = (gate: Schemas['Gate']) => setAnswer({ ...gate, atMs: Date.now() });
  const ask = useMutation({
    mutationFn: () => read('/maintenance/{id}/gate', { ...scope, id }, { slow: true }),
    onMutate: () => setAnswer(undefined),
    onSuccess: show,
  });
  const advance = useChange('/maintenance/{id}/advance', { id });
  const shown = trust === 'offline' || (trust === 'stale' && answer?.outcome === 'go') ? undefined : answer;
  return (
    <div className="stack gate">
      <div className="row">
        <button disabled={ask.isPending} onClick={() => ask.mutate()}>
          {question}
        </button>
        {shown?.outcome === 'go' && (
          <button className="primary" disabled={advance.pending} onClick={() => advance.make({}, show)}>
            {shown.next ? `Begin wave ${shown.next.wave}` : 'Finish the upgrade'}
          </button>
        )}
      </div>
      <Problem>{(advance.error ?? ask.error)?.message}</Problem>
      {shown && (
        <div role="status" className="stack">
          <p className="verdict">
            <Badge tone={OUTCOMES[shown.outcome]}>{sentence(shown.outcome)}</Badge>
            <span>
              <Linked text={sentence(shown.reason)} names={shown.parts.map(({ part }) => part)} />{' '}
              <small>
                as of <Time of={shown.atMs} />
              </small>
            </span>
          </p>
          <ul className="evidence">
            {shown.parts
              .filter(({ back }) => !back)
              .map(({ part, detail }) => (
                <li key={part}>
                  <Name kind="part" name={part} />: {detail}
                </li>
              ))}
          </ul>
        </div>
      )}
    </div>
  );
}

/** A line on the fabric's page, so that nobody chases what a colleague is working on. */
export function ActiveMaintenance() {
  const { following } = useView();
  const active = useCurrent('/maintenance').data?.windows.filter(({ state }) => state === 'active') ?? [];
  return (
    following &&
    active.slice(0, 3).map(({ id, parts, until, reason, added }) => (
      <p key={id} className="banner">
        <PageLink to="/maintenance">In maintenance</PageLink> until <Time of={until} />:{' '}
        <Names kind="part" names={parts} limit={4} /> ({[added?.by, reason].filter(Boolean).join(': ')})
      </p>
    ))
  );
}

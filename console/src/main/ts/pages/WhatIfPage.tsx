import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { post } from '../api/client';
import type { Posts, Schemas } from '../api/types';
import { iso } from '../format/time';
import { Badge } from '../parts/badges';
import { Card, Empty, PageHead, Problem } from '../parts/Card';
import { submitted } from '../parts/forms';
import { Time } from '../parts/names';
import { Answer, Ranking, UpgradePlan } from '../parts/whatIfAnswers';
import { NameInput } from '../shell/NameInput';
import { change, useAddress } from '../view/address';
import { useView } from '../view/view';

/** Each is a parameter of the address, and a key of the request. */
const CHANGES = {
  drain: { words: 'Drain', hint: 'A device, link or port', named: true },
  fail: { words: 'Fail', hint: 'A device, link or port', named: true },
  restore: { words: 'Restore', hint: 'A part that is down, or all', named: true },
  add_elements: { words: 'Add elements', hint: 'How many, such as 2', named: false },
  link_speed: { words: 'Link speed', hint: '366G, or ncf-3=183G', named: false },
  load: { words: 'Scale the load by', hint: '1.3 for 30% more', named: false },
};
type Change = keyof typeof CHANGES;

const KINDS = Object.keys(CHANGES) as Change[];
const NUMBERS: Change[] = ['add_elements', 'load'];
const QUESTIONS = { change: 'Is it safe?', each: 'Rank single failures', upgrade: 'Plan an upgrade' };

export function WhatIfPage() {
  const { query } = useAddress();
  const ask = query.get('ask') ?? 'change';
  const given = KINDS.filter((kind) => query.has(kind));
  const changes: Schemas['Changes'] = Object.fromEntries(
    given.map((kind) => [kind, NUMBERS.includes(kind) ? asNumber(query.get(kind)) : query.getAll(kind)]),
  );
  return (
    <>
      <PageHead
        title="What if"
        note="Replays the traffic before the moment shown on a changed fabric. Nothing is done to a device."
      />
      <Card title="Changes" note={ask !== 'change' && 'The question is asked on top of these.'}>
        <ChangeForm />
        {given.length > 0 && (
          <ul className="row chips">
            {given.flatMap((kind) =>
              query.getAll(kind).map((value) => (
                <li key={`${kind} ${value}`}>
                  {CHANGES[kind].words} <b>{value}</b>
                  <button
                    className="quiet"
                    aria-label={`Remove: ${CHANGES[kind].words} ${value}`}
                    onClick={() => change({ [kind]: query.getAll(kind).filter((other) => other !== value) })}
                  >
                    ×
                  </button>
                </li>
              )),
            )}
          </ul>
        )}
      </Card>
      <div className="row tabs" role="group" aria-label="Question">
        {Object.entries(QUESTIONS).map(([question, words]) => (
          <button key={question} aria-pressed={ask === question} onClick={() => change({ ask: question })}>
            {words}
          </button>
        ))}
      </div>
      {ask === 'each' ? (
        <Asked path="/what-if/each" changes={changes}>
          {(answer) => <Ranking answer={answer} />}
        </Asked>
      ) : ask === 'upgrade' ? (
        <Asked path="/what-if/upgrade" changes={changes}>
          {(answer) => <UpgradePlan answer={answer} />}
        </Asked>
      ) : given.length > 0 ? (
        <Asked path="/what-if" changes={changes}>
          {(answer) => <Answer answer={answer} />}
        </Asked>
      ) : (
        <Card title="Answer">
          <Empty>Add a change above, such as a device to drain.</Empty>
        </Card>
      )}
    </>
  );
}

/** What is no number goes as it was typed, for the server to refuse. NaN would go as null, and count as no change. */
const asNumber = (text: string | null) => (Number.isFinite(Number(text)) ? Number(text) : text);

function ChangeForm() {
  const { query } = useAddress();
  const [kind, setKind] = useState<Change>('drain');
  const [typed, setTyped] = useState('');
  const { hint, named } = CHANGES[kind];
  const add = (value: string) => {
    if (value) change({ [kind]: NUMBERS.includes(kind) ? value : [...new Set([...query.getAll(kind), value])] });
    setTyped('');
  };
  return (
    <form className="row" onSubmit={submitted(() => add(typed.trim()))}>
      <select aria-label="Change" value={kind} onChange={(event) => setKind(event.target.value as Change)}>
        {KINDS.map((each) => (
          <option key={each} value={each}>
            {CHANGES[each].words}
          </option>
        ))}
      </select>
      {named ? (
        <NameInput
          label="Part"
          placeholder={hint}
          kinds={['device', 'link', 'port']}
          value={typed}
          onChange={setTyped}
          onPick={({ name }) => add(name)}
        />
      ) : (
        <input
          aria-label="Figure"
          placeholder={hint}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <button className="primary">Add</button>
    </form>
  );
}

/** An answer is of the fabric as it was asked about. It is asked again when that changes, and withdrawn when nobody can tell. */
function Asked<Path extends keyof Posts>({
  path,
  changes,
  children,
}: {
  path: Path;
  changes: object;
  children: (answer: Posts[Path]) => ReactNode;
}) {
  const { scope, chosen, atMs, overview, trust, following } = useView();
  const fabric = [trust, overview?.health, overview?.window?.links_up, overview?.window?.devices_reporting];
  const query = useQuery({
    queryKey: ['what-if', path, scope, chosen.at ?? chosen.to, changes, fabric],
    queryFn: async () => ({
      atMs,
      answer: await post(path, { ...scope, at: following ? undefined : iso(atMs) }, changes),
    }),
    enabled: trust !== 'offline',
  });
  const again = following && query.data && !query.isFetching && (
    <>
      <span className="muted">
        Asked at <Time of={query.data.atMs} />
      </span>
      <button onClick={() => void query.refetch()}>Ask again</button>
    </>
  );
  return (
    <Card title="Answer" tools={again}>
      <div id="answer" className="stack" aria-live="polite" aria-busy={query.isFetching}>
        {trust === 'offline' ? (
          <p className="verdict">
            <Badge tone="blank">Cannot tell</Badge> Fabric Twin does not answer.
          </p>
        ) : query.isFetching ? (
          <Empty>Replaying the traffic…</Empty>
        ) : query.error ? (
          <Problem>{query.error.message}</Problem>
        ) : (
          query.data && children(query.data.answer)
        )}
      </div>
    </Card>
  );
}

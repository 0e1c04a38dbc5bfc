import { useChange } from '../api/queries';
import type { Schemas } from '../api/types';
import { sentence } from '../format/units';
import { Card, Problem } from './Card';
import { submitted } from './forms';
import { EFFECTS } from './IncidentList';
import { Linked, namesIn, Time } from './names';

const DONE = {
  acknowledge: 'acknowledged it',
  unacknowledge: 'took the acknowledgement back',
  close: 'closed it',
  reopen: 'reopened it',
};
const TWIN_CHANGES_SHOWN = 4;

/** What the twin said and what people did, in the order of time. */
export function IncidentHistory({ detail: { incident, history } }: { detail: Schemas['IncidentDetail'] }) {
  const act = useChange('/incidents/{id}/actions', { id: incident.id });
  const names = namesIn(incident);
  const changes = history
    .filter(({ ended }) => !ended)
    .filter((_, index, all) => index === 0 || index >= all.length - TWIN_CHANGES_SHOWN);
  const entries = [
    { at: incident.start, what: <>It began</> },
    ...changes.map(({ time, summary, effect }, index) => ({
      at: time,
      what:
        summary === changes[index - 1]?.summary ? (
          <>{EFFECTS[effect] || 'Its effect is not known'}</>
        ) : (
          <Linked text={index === 0 ? `Seen: ${summary}` : sentence(summary)} names={names} />
        ),
    })),
    ...(incident.end ? [{ at: incident.end, what: <>It ended</> }] : []),
    ...incident.history.flatMap(({ at, by, action }) =>
      action === 'note'
        ? []
        : [
            {
              at,
              what: (
                <>
                  <b>{by}</b> {DONE[action]}
                </>
              ),
            },
          ],
    ),
    ...incident.notes.map(({ at, by, text }) => ({
      at,
      what: (
        <>
          <b>{by}</b> wrote <span className="written">{text}</span>
        </>
      ),
    })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <Card title="History and notes">
      <ol className="history">
        {entries.map(({ at, what }, index) => (
          <li key={index}>
            <Time of={at} near={incident.start} />
            <div>{what}</div>
          </li>
        ))}
      </ol>
      <form
        className="stack"
        onSubmit={submitted((field, form) => act.make({ action: 'note', text: field('text') }, () => form.reset()))}
      >
        <textarea
          name="text"
          aria-label="Note"
          placeholder="What you found, or did"
          rows={2}
          required
          onKeyDown={(event) =>
            event.key === 'Enter' && (event.ctrlKey || event.metaKey) && event.currentTarget.form?.requestSubmit()
          }
        />
        <Problem>{act.error?.message}</Problem>
        <div className="row">
          <button disabled={act.pending}>Add note</button>
        </div>
      </form>
    </Card>
  );
}

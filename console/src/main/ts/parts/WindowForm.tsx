import { useState, type ReactNode } from 'react';
import { iso, parseTime, zoneName } from '../format/time';
import { zone } from '../view/preferences';
import { Problem } from './Card';
import { submitted } from './forms';

const DAY_MS = 86_400_000;

interface Props {
  length: string;
  submit: string;
  change: { pending: boolean; error: Error | null };
  onSubmit: (terms: { from?: string; for: string; reason: string }) => void;
  children?: ReactNode;
}

/** When a maintenance window begins, for how long, and why. */
export function WindowForm({ length, submit, change, onSubmit, children }: Props) {
  const shownZone = zone.use();
  const [problem, setProblem] = useState<string>();

  function send(field: (name: string) => string) {
    const typed = field('from') || 'now';
    // A time of day is the next such, and not the last.
    const fromMs = parseTime(typed, shownZone, Date.now() + (/^\d\d?:/.test(typed) ? DAY_MS : 0));
    setProblem(fromMs === undefined ? `“${typed}” is not a time. Type now, 02:00 or 2026-03-01 02:00` : undefined);
    if (fromMs !== undefined)
      onSubmit({ from: typed === 'now' ? undefined : iso(fromMs), for: field('for'), reason: field('reason') });
  }

  return (
    <form className="stack" onSubmit={submitted(send)}>
      <div className="row fields">
        {children}
        <label>
          From ({zoneName(shownZone)}) <input name="from" defaultValue="now" size={16} />
        </label>
        <label>
          {length} <input name="for" defaultValue="1h" size={8} required />
        </label>
        <label className="grow">
          Reason <input name="reason" />
        </label>
        <button className="primary" disabled={change.pending}>
          {submit}
        </button>
      </div>
      <Problem>{problem ?? change.error?.message}</Problem>
    </form>
  );
}

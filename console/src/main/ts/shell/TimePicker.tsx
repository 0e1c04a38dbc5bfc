import { useEffect, useRef, useState } from 'react';
import { dateTime, iso, parseTime, shortTime, zoneName } from '../format/time';
import { Problem } from '../parts/Card';
import { submitted } from '../parts/forms';
import { change, NO_TIME } from '../view/address';
import { zone } from '../view/preferences';
import { sameScope, showRange, USUAL_LENGTH, useView } from '../view/view';

const LENGTHS = ['5m', '15m', '1h', '6h', '24h', '7d', '30d'];

export function TimePicker() {
  const { chosen, fromMs, toMs, following, scope, runs } = useView();
  const shownZone = zone.use();
  const [open, setOpen] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const closeOutside = (event: Event) => box.current?.contains(event.target as Node) || setOpen(false);
    addEventListener('pointerdown', closeOutside);
    return () => removeEventListener('pointerdown', closeOutside);
  }, []);

  const close = () => {
    setOpen(false);
    box.current?.querySelector('button')?.focus();
  };
  const wider = (toMs - fromMs) / 2;
  const label = !following
    ? `${shortTime(fromMs, shownZone)} to ${shortTime(toMs, shownZone, fromMs)}`
    : chosen.from
      ? `Since ${shortTime(fromMs, shownZone)}`
      : `Last ${chosen.last ?? USUAL_LENGTH}`;
  return (
    <div className="time-picker" ref={box} onKeyDown={(event) => event.key === 'Escape' && close()}>
      <button id="range" aria-expanded={open} onClick={() => setOpen(!open)}>
        {label} <small>{zoneName(shownZone)}</small>
      </button>
      {open && <TimeForm key={shownZone} done={close} />}
      <button
        onClick={() =>
          following
            ? showRange(fromMs - 2 * wider)
            : showRange(fromMs - wider, Math.max(toMs, Math.min(Date.now(), toMs + wider)))
        }
      >
        Zoom out
      </button>
      {!following && (scope.run === 'live' || sameScope(scope, runs.watched)) && (
        <button className="primary" onClick={() => change({ ...NO_TIME, last: chosen.last })}>
          Now
        </button>
      )}
    </div>
  );
}

function TimeForm({ done }: { done: () => void }) {
  const view = useView();
  const [{ chosen, fromMs, toMs, atMs }] = useState(view);
  const shownZone = zone.use();
  const [problem, setProblem] = useState<string>();

  function apply(field: (name: string) => string) {
    // A time of day is looked for in the run's own last day, which for a recording is not today.
    const nowMs = view.scope.run.startsWith('import-') && view.overview ? Date.parse(view.overview.last) : Date.now();
    const names = ['from', 'to', 'at'];
    const times = names.map((name) => (field(name) === '' ? undefined : parseTime(field(name), shownZone, nowMs)));
    const unread = names.find((name, index) => field(name) !== '' && times[index] === undefined);
    const [from, to = nowMs, at] = times;
    if (unread) return setProblem(`“${field(unread)}” is not a time. Type 02:14, 2026-03-01 02:14:00, -15m or now`);
    if (from !== undefined && from >= to) return setProblem('From must be before To');
    if (at !== undefined && (from === undefined || at < from || at > to)) {
      change({ ...NO_TIME, at: iso(at) });
    } else {
      const end = ['', 'now'].includes(field('to').toLowerCase()) ? undefined : iso(to);
      change({ ...NO_TIME, from: from && iso(from), to: end, at: at && iso(at) });
    }
    done();
  }

  return (
    <form className="popup stack" onSubmit={submitted(apply)}>
      <div className="row">
        {LENGTHS.map((last) => (
          <button
            key={last}
            type="button"
            onClick={() => {
              change({ ...NO_TIME, last });
              done();
            }}
          >
            {last}
          </button>
        ))}
      </div>
      <label>
        From <input name="from" defaultValue={dateTime(fromMs, shownZone)} />
      </label>
      <label>
        To <input name="to" defaultValue={chosen.to ? dateTime(toMs, shownZone) : 'now'} />
      </label>
      <label>
        Show the state at{' '}
        <input name="at" defaultValue={chosen.at ? dateTime(atMs, shownZone) : ''} placeholder="the end" />
        <small>Such as 02:14, 2026-03-01 02:14:00 or -15m. On a chart, drag for a range and click for a moment.</small>
      </label>
      <Problem>{problem}</Problem>
      <div className="row">
        <button className="primary">Show</button>
        <label className="inline">
          <input
            type="checkbox"
            checked={shownZone === 'local'}
            onChange={(event) => zone.set(event.target.checked ? 'local' : 'utc')}
          />{' '}
          Local time
        </label>
      </div>
    </form>
  );
}

import { useEffect, useState } from 'react';
import { useInRange } from '../api/queries';
import type { Series } from '../api/types';
import { dateTime } from '../format/time';
import { Time } from '../parts/names';
import { zone } from '../view/preferences';
import { showMoment, useView } from '../view/view';

const PAUSE_MS = 150;

/** The gravest first, since one point may stand for many windows. */
const TONES = { impaired_sum: 'bad', suspect_sum: 'suspect', degraded_sum: 'warn', healthy_sum: 'good' };

/** The fabric's health over the range, under a slider that chooses the moment. */
export function Timeline() {
  const view = useView();
  const { fromMs, toMs, atMs, overview } = view;
  const history = useInRange('/history', { of: 'fabric' }).data;
  const [slid, setSlid] = useState<{ ms: number; sent: boolean }>();
  const shownZone = zone.use();
  useEffect(() => {
    if (!slid || slid.sent) return;
    const timer = setTimeout(() => {
      showMoment(view, slid.ms, view.chosen.at !== undefined);
      setSlid({ ...slid, sent: true });
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [slid, view]);
  useEffect(() => setSlid((last) => (last?.sent ? undefined : last)), [view.chosen]);

  const stepMs = Math.max(1, (overview?.window_ns ?? 1e9) / 1e6);
  const share = (ms: number) => Math.max(0, Math.min(100, (100 * (ms - fromMs)) / (toMs - fromMs)));
  return (
    <div className="timeline">
      <Time of={fromMs} />
      <div className="track">
        <svg aria-hidden>
          {history &&
            stretches(history, stepMs).map(({ tone, startMs, endMs }) => (
              <rect
                key={startMs}
                className={tone}
                x={`${share(startMs)}%`}
                width={`${Math.max(0.15, share(endMs) - share(startMs))}%`}
                height="100%"
              />
            ))}
        </svg>
        <input
          type="range"
          aria-label="The moment shown"
          aria-valuetext={dateTime(slid?.ms ?? atMs, shownZone)}
          min={Math.ceil(fromMs / stepMs) * stepMs}
          max={Math.floor(toMs / stepMs) * stepMs}
          step={stepMs}
          value={slid?.ms ?? atMs}
          onChange={(event) => setSlid({ ms: event.target.valueAsNumber, sent: false })}
        />
      </div>
      <Time of={toMs} />
    </div>
  );
}

/** A window's health holds until the next one ends. */
function stretches({ times_ms: times, columns }: Series, windowMs: number) {
  const all: { tone: string; startMs: number; endMs: number }[] = [];
  times.forEach((startMs, index) => {
    const tone = Object.entries(TONES).find(([column]) => columns[column]?.[index])?.[1];
    const endMs = times[index + 1] ?? startMs + Math.max(3 * windowMs, startMs - (times[index - 1] ?? startMs));
    const last = all.at(-1);
    if (last && last.tone === tone && last.endMs === startMs) last.endMs = endMs;
    else if (tone) all.push({ tone, startMs, endMs });
  });
  return all;
}

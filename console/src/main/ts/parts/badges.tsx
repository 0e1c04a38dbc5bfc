import type { ReactNode } from 'react';
import type { Incident, Schemas } from '../api/types';

export type Tone = 'good' | 'warn' | 'bad' | 'suspect' | 'info' | 'blank';

/** Each tone has a mark too, so that no state is told by colour alone. */
const MARKS: Record<Tone, string> = {
  good: 'M3 6.2l2 2 4-4.4',
  warn: 'M6 2.6v4M6 9.2v.1',
  bad: 'M3.5 3.5l5 5M8.5 3.5l-5 5',
  suspect: 'M4.2 4.4a1.8 1.8 0 1 1 1.8 1.8v.6M6 9.4v.1',
  info: 'M6 5.6v3.6M6 2.8v.1',
  blank: 'M3.5 6h5',
};

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={`badge ${tone}`}>
      <svg viewBox="0 0 12 12" aria-hidden>
        <path d={MARKS[tone]} />
      </svg>
      {children}
    </span>
  );
}

type Words<Key extends string> = Record<Key, [Tone, string]>;

const badge = ([tone, words]: [Tone, string]) => <Badge tone={tone}>{words}</Badge>;

export const HEALTH: Words<Schemas['Health']> = {
  healthy: ['good', 'Healthy'],
  suspect: ['suspect', 'Suspect'],
  degraded: ['warn', 'Degraded'],
  impaired: ['bad', 'Impaired'],
  unknown: ['blank', 'Unknown'],
};

export const SEVERITY: Words<Incident['severity']> = {
  critical: ['bad', 'Critical'],
  warning: ['warn', 'Warning'],
  pending: ['suspect', 'Pending'],
  info: ['info', 'Info'],
  unknown: ['blank', 'Unknown'],
};

const STATES: Words<Schemas['DeviceWindow']['state'] | Schemas['LinkWindow']['state']> = {
  reporting: ['good', 'Reporting'],
  up: ['good', 'Up'],
  silent: ['warn', 'Silent'],
  down: ['bad', 'Down'],
  isolated: ['bad', 'Isolated'],
  unmonitored: ['blank', 'Not monitored'],
  unknown: ['blank', 'Unknown'],
};

const VERDICTS: Words<Schemas['Verdict']> = {
  safe: ['good', 'Safe'],
  degraded: ['bad', 'Degraded'],
  partitioned: ['bad', 'Partitioned'],
  unknown: ['blank', 'Cannot tell'],
};

export const HealthBadge = ({ health }: { health: Schemas['Health'] }) => badge(HEALTH[health]);
export const SeverityBadge = ({ of }: { of: Incident }) => badge(SEVERITY[of.severity]);
export const StateBadge = ({ state }: { state: keyof typeof STATES }) => badge(STATES[state]);
export const PortBadge = ({ up }: { up?: boolean | null }) =>
  badge(STATES[up == null ? 'unknown' : up ? 'up' : 'down']);
export const VerdictBadge = ({ verdict }: { verdict: Schemas['Verdict'] }) => badge(VERDICTS[verdict]);

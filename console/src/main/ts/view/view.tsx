// The one moment and range that every part of a page shows. They come from the headline's own answer, so no part can be ahead of it.
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { createContext, useContext, useEffect, useRef, type ReactNode } from 'react';
import { ApiError, read } from '../api/client';
import type { Schemas, Scope } from '../api/types';
import { iso, parseLength } from '../format/time';
import { change, NO_TIME, useAddress, type ChosenTime } from './address';

/** `stale`: the newest data is too old for the moment. `offline`: the product, or its store, does not answer. */
export type Trust = 'live' | 'past' | 'stale' | 'offline';

export interface View {
  scope: Scope;
  runs: Schemas['Runs'];
  chosen: ChosenTime;
  fromMs: number;
  toMs: number;
  atMs: number;
  /** Whether the moment is now, and moves on. */
  following: boolean;
  trust: Trust;
  /** Absent where the run has no results, and then there is a problem. */
  overview?: Schemas['Overview'];
  problem?: string;
}

export const USUAL_LENGTH = '1h';
const SHORTEST_MS = 60_000;
const NOW_EVERY_MS = 2000;
const PAST_EVERY_MS = 10_000;
const OF_THEIR_OWN_TIME = /^\/(incidents\/|job$)/;

const Context = createContext<View | undefined>(undefined);

export function useView(): View {
  return useContext(Context) as View;
}

export const sameScope = (a: Scope, b: Scope) => a.fabric === b.fabric && a.run === b.run;

export function ViewProvider({ children }: { children: ReactNode }) {
  const { path, query } = useAddress();
  const runs = useQuery({ queryKey: ['/runs'], queryFn: () => read('/runs'), refetchInterval: 2 * NOW_EVERY_MS });
  const watched = runs.data?.watched;
  const scope = watched && {
    fabric: query.get('fabric') ?? watched.fabric,
    run: query.get('run') ?? ([null, watched.fabric].includes(query.get('fabric')) ? watched.run : 'live'),
  };
  const chosen = readTime(query);
  const moment = chosen.at ?? chosen.to;
  const shown = useQuery({
    queryKey: ['/overview', scope, chosen],
    queryFn: async () => ({ scope, chosen, ...(await readOverview({ ...scope, at: moment })) }),
    enabled: scope !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: moment ? PAST_EVERY_MS : NOW_EVERY_MS,
  });
  const { overview } = shown.data ?? {};
  const over =
    scope &&
    watched &&
    overview?.stale &&
    !shown.data?.chosen.to &&
    !shown.data?.chosen.at &&
    scope.run !== 'live' &&
    !sameScope(scope, watched);
  const opensOnItsTime = over && (query.has('from') || query.has('last') || !OF_THEIR_OWN_TIME.test(path));
  useRunInAddress(query, scope, watched, opensOnItsTime && !shown.isPlaceholderData ? overview : undefined);

  if (!runs.data || !scope || (!shown.data && !shown.error) || opensOnItsTime) {
    return (
      <p className="starting" role="status">
        {runs.error ? `${runs.error.message}.` : 'Loading…'}
      </p>
    );
  }
  const answer = shown.data ?? { scope, chosen, nowMs: shown.errorUpdatedAt, overview: undefined, problem: undefined };
  const following = !answer.chosen.at && !answer.chosen.to;
  const view: View = {
    ...range(answer.chosen, answer.nowMs, answer.overview),
    scope: answer.scope ?? scope,
    runs: runs.data,
    chosen: answer.chosen,
    following,
    trust: shown.error ? 'offline' : !answer.overview || answer.overview.stale ? 'stale' : following ? 'live' : 'past',
    overview: answer.overview,
    problem: shown.error?.message ?? answer.problem,
  };
  return <Context value={view}>{children}</Context>;
}

async function readOverview(
  asked: Partial<Scope> & { at?: string },
): Promise<{ nowMs: number; overview?: Schemas['Overview']; problem?: string }> {
  try {
    const overview = await read('/overview', asked);
    // The server's clock dates the data, and this machine's may be wrong.
    return { overview, nowMs: asked.at ? Date.now() : Date.parse(overview.at) };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404)
      return { nowMs: Date.now(), problem: 'This run has no results yet' };
    throw error;
  }
}

/** A time that makes no sense is passed over. */
function readTime(query: URLSearchParams): ChosenTime {
  const time = (name: string) => {
    const ms = Date.parse(query.get(name) ?? '');
    return Number.isNaN(ms) ? undefined : iso(ms);
  };
  const last = query.get('last') ?? '';
  return { last: parseLength(last) ? last : undefined, from: time('from'), to: time('to'), at: time('at') };
}

function range(chosen: ChosenTime, nowMs: number, overview?: Schemas['Overview']) {
  const lengthMs = parseLength(chosen.last ?? USUAL_LENGTH) ?? 0;
  const atMs = Date.parse(chosen.at ?? chosen.to ?? iso(nowMs));
  const openEndMs = chosen.from ? nowMs : Math.min(nowMs, atMs + lengthMs / 2);
  const toMs = chosen.to ? Date.parse(chosen.to) : Math.max(atMs, openEndMs);
  // A run that began a minute ago fills the charts, unless a length was asked for.
  const startMs = chosen.last || !overview ? 0 : Math.min(Date.parse(overview.first), toMs - SHORTEST_MS);
  const fromMs = chosen.from ? Date.parse(chosen.from) : Math.max(toMs - lengthMs, startMs);
  return { fromMs: Math.min(fromMs, toMs - 1000), toMs, atMs };
}

/** Keeps the run in the address. A page that follows a demo follows it through a restart, and a run that is over opens on its own time. */
function useRunInAddress(query: URLSearchParams, scope?: Scope, watched?: Scope, over?: Schemas['Overview']) {
  const before = useRef(watched);
  useEffect(() => {
    if (!scope || !watched) return;
    const earlier = before.current;
    before.current = watched;
    const pinned = query.has('to') || query.has('at');
    if (
      earlier &&
      !sameScope(earlier, watched) &&
      sameScope(earlier, scope) &&
      !pinned &&
      !OF_THEIR_OWN_TIME.test(location.pathname)
    ) {
      change({ ...watched, from: undefined }, { replace: true });
    } else if (!query.has('fabric') || !query.has('run')) {
      change(scope, { replace: true });
    } else if (over && !pinned) {
      change({ ...NO_TIME, from: query.get('from') ?? over.first, to: over.last }, { replace: true });
    }
  });
}

/** Shows one moment, and holds the range still around it. */
export function showMoment(view: View, ms: number, replace = false) {
  change({ ...NO_TIME, from: iso(view.fromMs), to: iso(view.toMs), at: iso(ms) }, { replace });
}

export function showRange(fromMs: number, toMs?: number) {
  change({ ...NO_TIME, from: iso(fromMs), to: toMs === undefined ? undefined : iso(toMs) });
}

/** Where the address has no time, a page about something that began and ended opens on that. Returns whether it is about to. */
export function useOwnTime(time: ChosenTime | undefined): boolean {
  const { query } = useAddress();
  const { chosen } = useView();
  const unset = !['last', 'from', 'at'].some((name) => query.has(name));
  const set = useRef(false);
  useEffect(() => {
    if (time && unset && !set.current) change({ ...NO_TIME, ...time }, { replace: true });
    set.current ||= time !== undefined;
  });
  return (unset && !set.current) || (query.has('from') && !chosen.from);
}

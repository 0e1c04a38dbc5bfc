import { keepPreviousData, useMutation, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { iso } from '../format/time';
import { useLogin } from '../shell/Login';
import type { Parameters } from '../view/address';
import { useView } from '../view/view';
import { post, read } from './client';
import type { Posts, Reads } from './types';

export type Query<T> = UseQueryResult<T, Error>;

/** For an answer that reads the whole range of many ports. */
export const SELDOM_MS = 60_000;

const RANGE_EVERY_MS = 4000;
const CHART_POINTS = 720;

/** Reads the moment of the headline, and again with each new window. */
export function useAtMoment<Path extends keyof Reads>(path: Path, parameters: Parameters = {}): Query<Reads[Path]> {
  const { atMs, overview } = useView();
  return useFollowing(path, parameters, { at: iso(atMs) }, `${overview?.data_time} ${overview?.stale}`);
}

/** Reads the time range, and again once that has moved on by a point of a chart. */
export function useInRange<Path extends keyof Reads>(
  path: Path,
  parameters: Parameters = {},
  leastMs = RANGE_EVERY_MS,
): Query<Reads[Path]> {
  const { fromMs, toMs, atMs, chosen } = useView();
  const everyMs = Math.max(leastMs, Math.round((toMs - fromMs) / CHART_POINTS / 1000) * 1000);
  const times = { from: iso(fromMs), to: iso(toMs), at: iso(atMs) };
  return useFollowing(path, parameters, times, Math.floor(toMs / everyMs), { ...chosen, at: undefined });
}

/** Reads what does not depend on the time shown, every few seconds. */
export function useCurrent<Path extends keyof Reads>(
  path: Path,
  parameters: Parameters = {},
  everyMs = RANGE_EVERY_MS,
): Query<Reads[Path]> {
  const { scope } = useView();
  return useQuery({
    queryKey: [path, scope, parameters],
    queryFn: () => read(path, { ...scope, ...parameters }),
    refetchInterval: everyMs,
    placeholderData: keepPreviousData,
  });
}

/** The clock is no part of the key, so a read that takes longer than a window is still shown. */
function useFollowing<Path extends keyof Reads>(
  path: Path,
  parameters: Parameters,
  times: Parameters,
  tick: string | number,
  timeKey?: object,
): Query<Reads[Path]> {
  const { scope, chosen, trust } = useView();
  const query = useQuery({
    queryKey: [path, scope, parameters, timeKey ?? chosen],
    queryFn: () => read(path, { ...scope, ...parameters, ...times }),
    placeholderData: keepPreviousData,
  });
  const { refetch } = query;
  const answers = trust !== 'offline';
  useEffect(() => {
    if (answers) void refetch({ cancelRefetch: false });
  }, [tick, answers, refetch]);
  return query;
}

/** Makes a change in this person's name, after a login where one is needed, and then reads the page again. */
export function useChange<Path extends keyof Posts>(path: Path, parameters: Parameters = {}) {
  const { scope } = useView();
  const withLogin = useLogin();
  const queries = useQueryClient();
  const mutation = useMutation({
    mutationFn: (body: object) => post(path, { ...scope, ...parameters }, body),
    onSuccess: () => queries.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'what-if' }),
  });
  return {
    pending: mutation.isPending,
    error: mutation.error,
    make: (body: object, done?: (answer: Posts[Path]) => void) =>
      withLogin((by) => mutation.mutate({ ...body, by }, { onSuccess: (answer) => done?.(answer) })),
  };
}

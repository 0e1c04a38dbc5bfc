// The address holds all that a page shows: the fabric, the run, the time and the subject.
import { useMemo } from 'react';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

export type Parameters = Record<string, string | number | string[] | undefined>;

/** Either the `last` so long, or `from` a time `to` another or to now. `at` is a moment within it, by default its end. */
export type ChosenTime = { last?: string; from?: string; to?: string; at?: string };

export const NO_TIME: ChosenTime = { last: undefined, from: undefined, to: undefined, at: undefined };

const CARRIED = ['fabric', 'run', 'last', 'from', 'to', 'at'];

export function queryString(parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    for (const each of [value ?? []].flat()) query.append(name, String(each));
  }
  return query.size === 0 ? '' : `?${query.toString().replaceAll('%3A', ':')}`;
}

export function useAddress() {
  const path = usePathname();
  const search = useSearch();
  return { path, query: useMemo(() => new URLSearchParams(search), [search]) };
}

/** Another page's address, on the same run and time unless the parameters say otherwise. */
export function addressOf(path: string, query: URLSearchParams, parameters: Parameters = {}): string {
  const carried = Object.fromEntries(CARRIED.map((name) => [name, query.get(name) ?? undefined]));
  return path + queryString({ ...carried, ...parameters });
}

/** Changes some of this page's parameters. One that is undefined is removed. */
export function change(parameters: Parameters, options: { replace?: boolean } = {}) {
  const query = new URLSearchParams(location.search);
  const present = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  navigate(location.pathname + queryString({ ...present, ...parameters }), options);
}

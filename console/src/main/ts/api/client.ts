import { queryString, type Parameters } from '../view/address';
import { token } from './token';
import type { Posts, Reads } from './types';

/** The status is 0 where there was no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const READ_MS = 15_000;
const SLOW_MS = 240_000;

function noAnswer(): never {
  throw new ApiError(0, 'Fabric Twin does not answer');
}

/** A parameter that the path names in braces goes there, and the others into the query. */
export async function send(
  path: string,
  parameters: Parameters,
  init: RequestInit = {},
  bearer = token.get(),
): Promise<Response> {
  const inPath = path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(parameters[name])));
  const response = await fetch(`/api/v1${inPath}${queryString(parameters)}`, {
    signal: AbortSignal.timeout(SLOW_MS),
    ...init,
    headers: {
      ...(bearer && { Authorization: `Bearer ${bearer}` }),
      ...(init.body && { 'Content-Type': 'application/json' }),
    },
  }).catch(noAnswer);
  if (!response.ok) {
    const problem = (await response.json().catch(() => ({}))) as { error?: string };
    throw new ApiError(response.status, problem.error ?? `The server answered ${response.status}`);
  }
  return response;
}

export async function read<Path extends keyof Reads>(
  path: Path,
  parameters: Parameters = {},
  { bearer, slow }: { bearer?: string; slow?: boolean } = {},
): Promise<Reads[Path]> {
  return (await send(path, parameters, { signal: AbortSignal.timeout(slow ? SLOW_MS : READ_MS) }, bearer))
    .json()
    .catch(noAnswer) as Promise<Reads[Path]>;
}

export async function post<Path extends keyof Posts>(
  path: Path,
  parameters: Parameters,
  body: object,
): Promise<Posts[Path]> {
  return (await send(path, parameters, { method: 'POST', body: JSON.stringify(body) }))
    .json()
    .catch(noAnswer) as Promise<Posts[Path]>;
}

// The types come from the server's OpenAPI description, so the checks fail where the two part.
import type { components, paths } from 'openapi';

export type Schemas = components['schemas'];
export type Scope = Schemas['Scope'];
export type Estimate = Schemas['Estimate'];
export type Incident = Schemas['Incident'];
export type HandledIncident = Schemas['HandledIncident'];
export type Series = Schemas['Series'];

type Answering<T> = { responses: { 200: { content: { 'application/json': T } } } };
type Routes<Method extends string> = {
  [
    Path in keyof paths as paths[Path] extends Record<Method, Answering<unknown>> ? Path : never
  ]: paths[Path] extends Record<Method, Answering<infer T>> ? T : never;
};

/** Each route's answer, by its path. */
export type Reads = Routes<'get'>;
export type Posts = Routes<'post'>;

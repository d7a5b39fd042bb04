/**
 * Who may use each route, server action and page. To add a feature, add one file to `features/`:
 *
 *   export const rows = [
 *     route('PUT /api/v1/things/:id', OWNERS, ({ home }) => ({ id: home.has.thing.id, body: {} })),
 *     action('deleteThingAction', OWNERS, async ({ home }) => [await makeThing(home)]),
 *     page('/things/[id]', PROJECT, ({ home }) => ({ id: home.has.thing.id }), ['tab=history']),
 *   ];
 *
 *   // Optional. Runs for both projects before any row.
 *   export async function furnish(side: Side) {
 *     side.has.thing = await side.member.create('thing', { name: side.secret });
 *   }
 *
 * A row aims at `home`'s objects. Its input is made anew for each role that may succeed, so make
 * there whatever the call uses up. One route, action or page may have several rows.
 *
 * No role but the admin may be shown the other side's `secret`, an address under its `net`, or the
 * id of anything unshared that is stored with its `project_id`.
 */
import type { Answer, Caller, Role } from './caller';
import type { World } from './world';

export const OPERATORS: Role[] = ['admin'];
/** Those who may change `home`'s objects. */
export const OWNERS: Role[] = ['member', 'admin'];
/** Those who may see `home`'s objects. */
export const PROJECT: Role[] = ['reader', 'member', 'admin'];
/** Those who may create things, each in their own project. */
export const WRITERS: Role[] = ['member', 'outsider', 'admin'];
export const SIGNED_IN: Role[] = ['reader', ...WRITERS];
export const ANYONE: Role[] = ['anonymous', ...SIGNED_IN];

export const PREVIEWS: Options = { previews: true };

/** Any other key fills the path's parameter of that name. */
export interface Input {
  body?: unknown;
  /** A body that is sent as it is. */
  upload?: string;
  query?: string;
  headers?: Record<string, string>;
  [parameter: string]: unknown;
}

type Make<T> = (world: World, caller: Caller) => T | Promise<T>;

export interface Options {
  /** The action is also tried as a preview. */
  previews?: boolean;
  /** Success ends the caller's token or session. */
  signsOut?: boolean;
  /** What the allowed roles get, where it is not `allowed`. */
  success?: Answer['verdict'];
  /** What the other signed-in roles get, where it is not `refused`. */
  refusal?: Answer['verdict'];
}

export type Row = Options & { name: string; allowed: Role[] } & (
    { kind: 'route' | 'page'; input: Make<Input> } | { kind: 'action'; input: Make<unknown[]> }
  );

/** A route that takes `dry_run` is also tried with it. */
export function route(
  name: string,
  allowed: Role[],
  input: Make<Input> = () => ({}),
  options: Options = {},
): Row {
  return { kind: 'route', name, allowed, input, ...options };
}

/** `name` is the exported function's, and `input` gives its arguments but the last, its context. */
export function action(
  name: string,
  allowed: Role[],
  input: Make<unknown[]> = () => [],
  options: Options = {},
): Row {
  return { kind: 'action', name, allowed, input, ...options };
}

/** A `page.tsx` or `route.ts`, named without its project, loaded bare and then with each of `queries`. */
export function page(
  name: string,
  allowed: Role[],
  input: Make<Input> = () => ({}),
  queries: string[] = [],
): Row[] {
  const withQuery = (query: string): Make<Input> => {
    return async (world, caller) => ({ ...(await input(world, caller)), query });
  };
  return [input, ...queries.map(withQuery)].map((each) => ({
    kind: 'page',
    name,
    allowed,
    input: each,
  }));
}

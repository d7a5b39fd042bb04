import { type Actor, denialReason, isOperator } from '@/lib/auth/permissions';
import { authorize, usableBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import {
  firstParam,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';

import { idsOf } from './matching';

export type Scope = 'mine' | 'shared' | 'all';

/** One page of a list of objects, with the tabs that choose whose objects they are. */
export interface Listing<Row> extends TablePage<Row> {
  scope: Scope;
  scopes: { scope: Scope; count: number }[];
  projectId: string;
  createDenial: string | undefined;
}

interface Window<Where> {
  where: { AND: Where[] };
  orderBy: Partial<Record<'name' | 'updated_at' | 'id', 'asc' | 'desc'>>[];
}

interface Source<Where, Row> {
  scopes: Partial<Record<Scope, Where>> & { mine: Where };
  matching(q: string): Promise<Where> | Where;
  count(where: { AND: Where[] }): Promise<number>;
  ids(
    window: Window<Where> & { skip: number; take: number; select: { id: true } },
  ): Promise<{ id: string }[]>;
  rows(window: Window<Where | { id: { in: string[] } }>): Promise<Row[]>;
}

export function ownScopes(actor: Actor): {
  mine: { project_id: string };
  all?: { project_id?: never };
} {
  return { mine: { project_id: actor.projectId }, ...(isOperator(actor) ? { all: {} } : {}) };
}

export function shareableScopes(
  actor: Actor,
): ReturnType<typeof ownScopes> & { shared: ReturnType<typeof usableBy> } {
  const { mine, ...rest } = ownScopes(actor);
  const shared = { ...usableBy(actor.projectId), NOT: mine };
  return { mine, shared, ...rest };
}

export async function loadListing<Where, Row>(
  read: Read,
  params: SearchParams,
  source: Source<Where, Row>,
): Promise<Listing<Row>> {
  authorize(read, 'policy:read');
  const offered = Object.entries(source.scopes) as [Scope, Where][];
  const scopes: Listing<Row>['scopes'] = [];
  for (const [scope, where] of offered)
    scopes.push({ scope, count: await source.count({ AND: [where] }) });

  const [scope, inScope] = offered.find(([name]) => name === firstParam(params, 'tab')) ?? [
    'mine',
    source.scopes.mine,
  ];
  const query = parseTableQuery(params, ['name', 'changed']);
  const where = { AND: query.q === '' ? [inScope] : [inScope, await source.matching(query.q)] };
  const orderBy = [
    { [query.sort === 'name' ? 'name' : 'updated_at']: query.order },
    { id: query.order },
  ];
  const unfiltered = query.q === '' ? scopes.find((each) => each.scope === scope) : undefined;
  const total = unfiltered?.count ?? (await source.count(where));
  const page = await loadTablePage(query, total, async (window) => {
    // In one query, PostgreSQL would gather every row's relations before it sorted and skipped.
    const found = await source.ids({ where, orderBy, ...window, select: { id: true } });
    return source.rows({ where: { AND: [inScope, { id: { in: idsOf(found) } }] }, orderBy });
  });

  const { actor } = read;
  return {
    ...page,
    scope,
    scopes,
    projectId: actor.projectId,
    createDenial: denialReason(actor, 'policy:write'),
  };
}

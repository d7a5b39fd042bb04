// Operator rules cut holes in the remotes of the groups' rules. Effects are worded by the names of those holes.
import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import type { Effect } from '@/lib/policy/impact/effects';
import { remoteKey, type Rule } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { common, overlap, without } from '@/lib/policy/sets/blocks';
import { holdsAll, uniteEdges } from '@/lib/policy/sets/edges';
import { STAND_INS } from '@/lib/policy/stand-ins';

export interface OperatorRemote extends Pick<Rule, 'direction' | 'family' | 'remote'> {
  readonly addresses: AddressSet;
}

interface ListedPart {
  relation: 'only' | 'except';
  lists: OperatorRemote[];
  /** The addresses that are excepted besides. */
  rest: AddressSet;
}

/** A set with no more is as short spelled out. */
const SHORT_EDGES = 8;

/** Those of the changed rules come first. */
export function operatorRemotesOf(
  { before, after }: Record<'before' | 'after', Filter>,
  changed: ReadonlySet<Rule>,
): OperatorRemote[] {
  return [after, before]
    .flatMap(({ operatorRules = [], addresses }) =>
      operatorRules.map((rule) => ({ rule, addresses })),
    )
    .filter(({ rule }) => rule.remote.kind !== 'anywhere' && rule.remote !== STAND_INS)
    .sort((a, b) => Number(changed.has(b.rule)) - Number(changed.has(a.rule)))
    .map(({ rule: { direction, family, remote }, addresses }) => {
      return { direction, family, remote, addresses: remoteAddresses(remote, family, addresses) };
    });
}

/** "From 192.0.2.0/24" in the place of "from 192.0.2.0/24 in anywhere". */
export function underOperatorRemote(effect: Effect, remotes: readonly OperatorRemote[]): Effect {
  const { remote, pool, wholeRemote, direction } = effect;
  if ('id' in remote || remotes.length === 0 || isWithin(wholeRemote, pool)) return effect;
  const narrower = remotes.find(
    (each) =>
      each.direction === direction &&
      isWithin(pool, each.addresses) &&
      isWithin(each.addresses, wholeRemote),
  );
  return narrower
    ? { ...effect, remote: narrower.remote, wholeRemote: narrower.addresses }
    : effect;
}

export function longListsIn(
  remotes: readonly OperatorRemote[],
  { direction, family }: Effect,
): OperatorRemote[] {
  return remotes.filter(
    (each) =>
      each.direction === direction && each.family === family && each.addresses.length > SHORT_EDGES,
  );
}

/** Tells the effect's part of its remote by lists, if spelling out either side would be long. */
export function partByLists(
  { pool, except, wholeRemote }: Effect,
  outside: AddressSet,
  lists: readonly OperatorRemote[],
): ListedPart | undefined {
  if (Math.min(pool.length, outside.length) <= SHORT_EDGES) return undefined;
  const only = lists.find(
    ({ addresses }) =>
      except.length === 0 && !overlap(addresses, outside) && isWithin(pool, addresses),
  );
  if (only) return { relation: 'only', lists: [only], rest: [] };

  const excepted = new Map<string, OperatorRemote>();
  let rest = outside;
  for (const list of lists) {
    const key = remoteKey(list.remote);
    if (excepted.has(key) || overlap(list.addresses, pool) || !overlap(list.addresses, rest))
      continue;
    excepted.set(key, list);
    rest = without(rest, list.addresses);
  }
  if (excepted.size === 0) return undefined;
  rest = uniteEdges([rest, common(except, wholeRemote)]);
  return { relation: 'except', lists: [...excepted.values()], rest };
}

/** Remembered for two long sets, and never a copy of one that is compared with a short one. */
function isWithin(inner: AddressSet, outer: AddressSet): boolean {
  if (inner.length === 0) return true;
  return outer.length <= 2
    ? holdsAll(outer, [inner[0] as bigint, inner.at(-1) as bigint])
    : without(inner, outer).length === 0;
}

// Operator rules cut holes in the remotes of the groups' rules. Effects are worded by the names of those holes.
import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import type { Effect } from '@/lib/policy/impact/effects';
import { type Remote, remoteKey, type Rule } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { common, overlap, without } from '@/lib/policy/sets/blocks';
import { holdsAll, uniteEdges } from '@/lib/policy/sets/edges';
import { STAND_INS } from '@/lib/policy/stand-ins';

export interface OperatorRemote extends Pick<Rule, 'direction' | 'family' | 'remote'> {
  readonly addresses: AddressSet;
  /** These are what an address group held before the change. */
  readonly isFormer: boolean;
}

export type ToldEffect = Effect & { readonly isFormer?: boolean };

type Filters = Record<'before' | 'after', Filter>;

interface ListedPart {
  relation: 'only' | 'except';
  lists: OperatorRemote[];
  /** The addresses that are excepted besides. */
  rest: AddressSet;
}

/** A set with no more is as short spelled out. */
const SHORT_EDGES = 8;

/** Those of the changed rules come first. */
export function operatorRemotesOf(filters: Filters, changed: ReadonlySet<Rule>): OperatorRemote[] {
  return (['after', 'before'] as const)
    .flatMap((moment) => (filters[moment].operatorRules ?? []).map((rule) => ({ rule, moment })))
    .filter(({ rule }) => rule.remote.kind !== 'anywhere' && rule.remote !== STAND_INS)
    .sort((a, b) => Number(changed.has(b.rule)) - Number(changed.has(a.rule)))
    .map(({ rule: { direction, family, remote }, moment }) => {
      const addresses = remoteAddresses(remote, family, filters[moment].addresses);
      const isFormer = moment === 'before' && isRewritten(remote, filters);
      return { direction, family, remote, addresses, isFormer };
    });
}

/** A list that is replaced whole must not read as both opened and closed. */
export function withFormerList(effect: Effect, filters: Filters): ToldEffect {
  const isFormer = effect.effect === 'closes' && isRewritten(effect.remote, filters);
  return isFormer ? { ...effect, isFormer } : effect;
}

function isRewritten(remote: Remote, { before, after }: Filters): boolean {
  return (
    remote.kind === 'address-group' &&
    before.addresses.get(remote.id) !== after.addresses.get(remote.id)
  );
}

/** "From 192.0.2.0/24" in the place of "from 192.0.2.0/24 in anywhere". */
export function underOperatorRemote(
  effect: ToldEffect,
  remotes: readonly OperatorRemote[],
): ToldEffect {
  const { remote, pool, wholeRemote, direction } = effect;
  if ('id' in remote || remotes.length === 0 || isWithin(wholeRemote, pool)) return effect;
  const narrower = remotes.find(
    (each) =>
      each.direction === direction &&
      isWithin(pool, each.addresses) &&
      isWithin(each.addresses, wholeRemote),
  );
  return narrower
    ? {
        ...effect,
        remote: narrower.remote,
        wholeRemote: narrower.addresses,
        isFormer: narrower.isFormer,
      }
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

import { createHash } from 'node:crypto';

import type { ImpactEffect } from '@/lib/model/schemas/impact';
import { formatFamilies, type Names } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { describeServices } from '@/lib/policy/describe-services';
import type { Effect } from '@/lib/policy/impact/effects';
import { MANY_EDGES } from '@/lib/policy/impact/gain';
import { formatHostOrPrefix, formatPrefix, type Prefix } from '@/lib/policy/prefix';
import { remembered, rememberedPair } from '@/lib/policy/remembered';
import { type AddressSet, prefixesOf } from '@/lib/policy/sets/address-set';
import { countInside, subtractEdges, uniteEdges } from '@/lib/policy/sets/edges';
import type { ServiceSet } from '@/lib/policy/sets/service-set';

import {
  longListsIn,
  type OperatorRemote,
  partByLists,
  type ToldEffect,
  underOperatorRemote,
} from './operator-remotes';

type Part = ImpactEffect['part'];

const PREFIXES_LISTED = 8;
const LONG_TEXT = 100;
/** Splitting more than this into prefixes, only to count them, would stall a preview under a block list. */
const MOST_EDGES_COUNTED = 20_000;
const UNLISTED: Part = { relation: 'only', prefixes: [], unlisted: 0 };

/** Puts effects into words for one project. The two families stand together where they agree. */
export function presentEffects(
  effects: readonly ToldEffect[],
  names: Names,
  mayList: boolean,
  operatorRemotes: readonly OperatorRemote[] = [],
): ImpactEffect[] {
  const parts = effects.map((given) => {
    // How a group lies to an operator's remote would show something of its addresses.
    const remotes = mayList || !('id' in given.remote) ? operatorRemotes : [];
    const each = underOperatorRemote(given, remotes);
    const { effect, direction, family } = each;
    const told = {
      effect,
      direction,
      services: described[family](each.services),
      source: sourceOf(each, names),
      part: partOf(each, mayList, longListsIn(remotes, each), names),
    };
    return { family, told };
  });
  const keyOf = ({ told }: (typeof parts)[number]): string =>
    JSON.stringify({ ...told, services: shortFormOf(told.services) });
  const alike = [...groupBy(parts, keyOf).values()].map((same) => {
    const families = [...new Set(same.map(({ family }) => family))].sort();
    const told = { ...same[0].told, families };
    return { effect: { ...told, text: sentenceOf(told) }, order: shortSentenceOf(told) };
  });
  return alike
    .sort(
      (a, b) =>
        b.effect.effect.localeCompare(a.effect.effect) ||
        b.effect.direction.localeCompare(a.effect.direction) ||
        a.order.localeCompare(b.order),
    )
    .map(({ effect }) => effect);
}

/** Equal for effects that read the same. Their ids play no part, since a new object's differ from one attempt to the next. */
export function digestOf(effects: readonly ImpactEffect[]): string {
  return digest(effects.map(shortSentenceOf).join('\n'));
}

/** Each port group is worded once, however many rules name it. */
const described = {
  4: remembered((services: ServiceSet) => describeServices(services, 4)),
  6: remembered((services: ServiceSet) => describeServices(services, 6)),
};

/** Tells services apart as their text does, which can run to many kilobytes. */
const shortFormOf = remembered(({ text }: ImpactEffect['services']): string =>
  text.length <= LONG_TEXT ? text : text.slice(0, LONG_TEXT) + digest(text),
);

function shortSentenceOf(told: Omit<ImpactEffect, 'text'>): string {
  return sentenceOf({ ...told, services: { ...told.services, text: shortFormOf(told.services) } });
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

function sourceOf(
  { remote, isFormer }: Pick<ToldEffect, 'remote' | 'isFormer'>,
  names: Names,
): ImpactEffect['source'] {
  if (remote.kind === 'anywhere') return remote;
  if (remote.kind === 'prefix') return { kind: 'prefix', prefix: formatPrefix(remote.prefix) };
  return { ...remote, name: names.get(remote.id) ?? null, ...(isFormer && { former: true }) };
}

function partOf(
  effect: Effect,
  mayList: boolean,
  lists: readonly OperatorRemote[],
  names: Names,
): Part {
  const { pool, except, wholeRemote } = effect;
  const outside = outsideOf(wholeRemote, pool);
  if (outside.length + except.length === 0) return null;
  const named = partByLists(effect, outside, lists);
  if (named && named.rest.length <= (mayList ? MOST_EDGES_COUNTED : 0)) {
    const sources = named.lists.map((list) => sourceOf(list, names));
    return { ...listed(named.relation, prefixesOf(named.rest)), lists: sources };
  }
  const isTooLong = lists.length > 0 && Math.min(pool.length, outside.length) > MOST_EDGES_COUNTED;
  if (!mayList || isTooLong) return UNLISTED;
  if (except.length === 0) return shorterSide(pool, outside);
  // Both sides are very long, and counting one anew for each combination of groups takes minutes.
  if (outside.length + countInside(pool, except) > MANY_EDGES) return UNLISTED;
  const excepted = subtractEdges(except, subtractEdges(except, pool));
  return listed('except', prefixesOf(uniteEdges([outside, excepted])));
}

const outsideOf = rememberedPair<AddressSet, AddressSet, AddressSet>(subtractEdges);

/** Lists the addresses that it holds for, or those that it does not: whichever is shorter. */
const shorterSide = rememberedPair((inside: AddressSet, outside: AddressSet): Part => {
  // Splitting into prefixes is the costly step, so a side with far more edges is not tried.
  const sides = [
    { relation: 'only' as const, set: inside },
    { relation: 'except' as const, set: outside },
  ].filter(
    ({ set }) => set.length <= Math.min(inside.length, outside.length) + 2 * PREFIXES_LISTED,
  );
  const [shortest] = sides
    .map(({ relation, set }) => ({ relation, all: prefixesOf(set) }))
    .sort((a, b) => a.all.length - b.all.length);
  if (!shortest) throw new RangeError('one side is always the shorter');
  return listed(shortest.relation, shortest.all);
});

function listed(relation: 'only' | 'except', all: readonly Prefix[]): NonNullable<Part> {
  const prefixes = all.slice(0, PREFIXES_LISTED).map(formatHostOrPrefix);
  return { relation, prefixes, unlisted: all.length - prefixes.length };
}

function sentenceOf({
  effect,
  direction,
  services,
  source,
  part,
  families,
}: Omit<ImpactEffect, 'text'>): string {
  const verb = effect === 'opens' ? 'Opens' : 'Closes';
  const start = `${verb} ${services.text} ${direction === 'ingress' ? 'from' : 'to'}`;
  const whole =
    sourceText(source) + (source.kind === 'prefix' ? '' : ` (${formatFamilies(families)})`);
  if (!part) return `${start} ${whole}`;
  const items = [...(part.lists ?? []).map(sourceText), ...part.prefixes];
  if (items.length === 0) return `${start} part of ${whole}`;
  const list = items.join(', ') + (part.unlisted > 0 ? ` and ${part.unlisted} more` : '');
  return part.relation === 'only'
    ? `${start} ${list} in ${whole}`
    : `${start} ${whole}, except ${list}`;
}

function sourceText(source: ImpactEffect['source']): string {
  if (source.kind === 'prefix') return source.prefix;
  if (source.kind === 'anywhere') return 'anywhere';
  const noun = source.kind.replace('-', ' ');
  const text = source.name === null ? `another project's ${noun}` : `${noun} ${source.name}`;
  return source.former ? `the former entries of ${text}` : text;
}

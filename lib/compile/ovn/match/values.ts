import { type Edges, edgesOf, type Interval, subtractEdges } from '@/lib/policy/sets/edges';

import { type Constant, parseConstant } from './constant';
import type { Field } from './fields';
import type { Comparison } from './parse';

export type AddressSetLookup = (name: string) => Iterable<string> | undefined;

/** A mask with holes stands for two to the power of their number of intervals. */
const MAX_INTERVALS = 1 << 16;

/** The values of the field that satisfy a comparison. Undefined if OVN may reject it, or they are too many. */
export function valuesOf(
  { relation, values, isBraced }: Comparison,
  { width, isNominal }: Field,
  addressSet: AddressSetLookup,
): Edges<bigint> | undefined {
  const constants = values
    .flatMap((text) => (text.startsWith('$') ? [...(addressSet(text.slice(1)) ?? [text])] : text))
    .map(parseConstant);
  if (!constants.every((each): each is Constant => !!each && each.width <= width)) return undefined;
  const isMasked = constants.some(({ mask }) => mask !== undefined);
  if (isNominal && (relation !== '==' || isMasked)) return undefined;

  const end = 1n << BigInt(width);
  if (relation === '==' || relation === '!=') {
    const equal = equalTo(constants, end);
    return equal && (relation === '==' ? equal : subtractEdges([0n, end], equal));
  }
  const [only] = constants;
  if (!only || isBraced || isMasked || values[0]?.startsWith('$')) return undefined;
  const edge = relation === '<' || relation === '>=' ? only.value : only.value + 1n;
  const interval: Interval<bigint> = relation.startsWith('<') ? [0n, edge] : [edge, end];
  return interval[0] < interval[1] ? interval : [];
}

function equalTo(constants: readonly Constant[], end: bigint): Edges<bigint> | undefined {
  const intervals: Interval<bigint>[] = [];
  for (const { value, mask = end - 1n } of constants) {
    const size = mask === 0n ? end : mask & -mask;
    const holes = (end - size) & ~mask;
    // Counts through every combination of the holes' bits.
    for (let bits = holes; ; bits = (bits - 1n) & holes) {
      intervals.push([value | bits, (value | bits) + size]);
      if (bits === 0n) break;
      if (intervals.length > MAX_INTERVALS + constants.length) return undefined;
    }
  }
  return edgesOf(intervals);
}

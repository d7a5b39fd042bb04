// Whether a change has an effect would tell which prefixes hold a concealed group's addresses. So for
// previews and guardrails such a group holds stand-ins, which lie in "anywhere" and in no other remote.
// All that really opens is then still told, and sometimes more.
import { type Filter, setsByFamily } from './filter';
import { groupBy } from './group-by';
import { type Address, bitsOf, type Family, hostPrefix, type Prefix } from './prefix';
import { remembered, rememberedPair } from './remembered';
import type { OperatorRule, Rule } from './rule';
import { type AddressSet, addressSet, wholeFamily } from './sets/address-set';
import { overlap } from './sets/blocks';
import { uniteEdges } from './sets/edges';

type Both<T> = Record<'before' | 'after', T>;

export interface StandIns {
  /** The ids of the groups that hold them. */
  readonly concealed: ReadonlySet<string>;
  /** The filters, with stand-ins in the place of concealed addresses. */
  apply(filters: Both<Filter>): Both<Filter>;
  /** Adds each stand-in that stands for one of the addresses. */
  widen(addresses: AddressSet): AddressSet;
}

const FAMILIES: readonly Family[] = [4, 6];

/** Stand-ins count on from the end of their family. */
function standIn(family: Family, number: number): Prefix {
  return hostPrefix({ family, value: (1n << BigInt(bitsOf(family))) + BigInt(number) });
}

const EVERY_STAND_IN = FAMILIES.map((family) => ({ ...standIn(family, 0), length: 0 }));
const ANYWHERE = [...FAMILIES.map(wholeFamily), ...EVERY_STAND_IN];
export const STAND_INS = { kind: 'address-group', id: 'stand-ins' } as const;

export function isStandIn({ family, value }: Address): boolean {
  return value >= standIn(family, 0).value;
}

export function namesAny(
  { rules, operatorRules = [] }: Pick<Filter, 'rules' | 'operatorRules'>,
  ids: ReadonlySet<string>,
): boolean {
  const isOne = ({ remote }: Rule): boolean => 'id' in remote && ids.has(remote.id);
  return rules.some(isOne) || operatorRules.some(isOne);
}

/** A group gets one in each family for the addresses that it keeps, one for those it loses, and one for those it gains. */
export function standInsFor(
  addresses: Both<Filter['addresses']>,
  concealed: ReadonlySet<string>,
): StandIns {
  const masked = { before: new Map(addresses.before), after: new Map(addresses.after) };
  const all: { prefix: Prefix; real: () => AddressSet }[] = [];
  const standInsOf = (prefixes: readonly Prefix[]): Prefix[] =>
    FAMILIES.filter((family) => prefixes.some((prefix) => prefix.family === family)).map(
      (family) => {
        const prefix = standIn(family, all.length);
        all.push({ prefix, real: () => setsByFamily(prefixes)[family] });
        return prefix;
      },
    );
  for (const id of concealed) {
    const moves = movesBetween(addresses.before.get(id) ?? [], addresses.after.get(id) ?? []);
    const [kept, lost, gained] = [
      standInsOf(moves.kept),
      standInsOf(moves.lost),
      standInsOf(moves.gained),
    ];
    masked.before.set(id, lost.length > 0 ? [...kept, ...lost] : kept);
    masked.after.set(id, gained.length > 0 ? [...kept, ...gained] : kept);
  }
  const passing = remembered((rule: OperatorRule) => passingStandIns(rule, concealed));
  const mask = (filter: Filter, moment: 'before' | 'after'): Filter => ({
    ...filter,
    operatorRules: filter.operatorRules?.flatMap(passing),
    addresses: masked[moment].set('anywhere', ANYWHERE).set(STAND_INS.id, EVERY_STAND_IN),
  });
  return {
    concealed,
    apply: ({ before, after }) => ({ before: mask(before, 'before'), after: mask(after, 'after') }),
    widen: remembered((given: AddressSet) =>
      uniteEdges([
        given,
        addressSet(all.filter(({ real }) => overlap(real(), given)).map(({ prefix }) => prefix)),
      ]),
    ),
  };
}

/** A `pass` may match a concealed address whatever either is, so all that it could hand to the groups is taken as theirs. */
function passingStandIns(rule: OperatorRule, concealed: ReadonlySet<string>): OperatorRule[] {
  if (rule.action !== 'pass' || rule.remote.kind === 'anywhere') return [rule];
  const isConcealed = namesAny({ rules: [rule] }, concealed);
  return [rule, { ...rule, remote: isConcealed ? { kind: 'anywhere' } : STAND_INS }];
}

/** For real addresses: the rules, such that none tells who is in a concealed group. They leave no less to the groups. */
export function withoutConcealed(
  rules: readonly OperatorRule[],
  concealed: ReadonlySet<string>,
): OperatorRule[] {
  return rules.flatMap((rule) => {
    if (!namesAny({ rules: [rule] }, concealed)) return rule;
    return rule.action === 'pass' ? { ...rule, remote: { kind: 'anywhere' } } : [];
  });
}

/** Counts an address as often as it is listed. Otherwise a new member could learn that another has its address. */
const movesBetween = rememberedPair(
  (
    before: readonly Prefix[],
    after: readonly Prefix[],
  ): Record<'kept' | 'lost' | 'gained', readonly Prefix[]> => {
    if (before === after) return { kept: before, lost: [], gained: [] };
    const keyOf = ({ family, value, length }: Prefix): string =>
      `${family} ${value.toString(16)} ${length}`;
    const left = groupBy(before, keyOf);
    const [kept, gained]: [Prefix[], Prefix[]] = [[], []];
    for (const prefix of after) (left.get(keyOf(prefix))?.pop() ? kept : gained).push(prefix);
    return { kept, lost: [...left.values()].flat(), gained };
  },
);

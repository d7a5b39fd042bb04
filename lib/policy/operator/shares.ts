// Tells what the operator rules leave of one rule by naming them, as in "from anywhere except address
// group hostile". So a block list stays one word, and a concealed group's addresses are never looked at.
import { groupRulesOf, type RuleAbove, rulesAbove } from '../evaluator';
import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { type Direction, type OperatorRule, type Remote, remoteKey, type Rule } from '../rule';
import type { AddressSet } from '../sets/address-set';
import { common, overlap, without } from '../sets/blocks';
import { countInside, holdsAll, uniteEdges } from '../sets/edges';
import { servicesOf, type ServiceSet } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';

/** What lies above the rules that are looked at. */
export interface Above extends Pick<Filter, 'operatorRules' | 'addresses'> {
  /** These groups may hold any address. */
  readonly concealed?: ReadonlySet<string>;
}

/** Exactly: these services pass with every address of `remote` that is in `within`'s remote, and in none of `except`'s. */
export interface Share {
  readonly rule: Rule;
  /** The rule's own, or that of a `pass` which lies inside it. */
  readonly remote: Remote;
  readonly services: ServiceSet;
  readonly within?: OperatorRule;
  readonly except: readonly OperatorRule[];
  /** Holds all those addresses. A concealed group or a long list is not taken out of it. */
  readonly addresses: AddressSet;
}

/** Services that an operator rule takes from a rule. */
export interface Override {
  readonly by: OperatorRule;
  readonly services: ServiceSet;
  /** Nothing is then left of them, but for what an earlier operator rule allows or passes. */
  readonly isWhole: boolean;
}

export interface Fate {
  readonly shares: readonly Share[];
  readonly overrides: readonly Override[];
  /** The operator's allows that let some of its packets pass before it is asked. */
  readonly grantedBy: readonly OperatorRule[];
  /** False if operator rules surely decide every packet of it. */
  readonly hasEffect: boolean;
}

interface Piece extends Share {
  /** The addresses that no operator rule has matched yet. */
  readonly unmatched: AddressSet;
  /** What passes have handed over, should a deny come that makes it worth telling. */
  readonly handed: readonly Share[];
}

/** A list with more edges than this inside a source is named, and not cut out of it. */
const LONG_LIST = 4096;
const NONE: readonly never[] = [];
const ANYWHERE: Remote = { kind: 'anywhere' };

export function isConcealed(remote: Remote, { concealed }: Above): boolean {
  return 'id' in remote && !!concealed?.has(remote.id);
}

/** All that the rule's remote may hold. */
export function widestOf(
  { remote, family }: Pick<Rule, 'remote' | 'family'>,
  above: Above,
): AddressSet {
  return remoteAddresses(isConcealed(remote, above) ? ANYWHERE : remote, family, above.addresses);
}

/** The fate of each rule that admits in a direction: the operator's allows first. Together their shares are all that passes. */
export function fatesOf(
  filter: Filter,
  direction: Direction,
  concealed?: ReadonlySet<string>,
): Map<Rule, Fate> {
  const allows = filter.operatorRules?.filter(({ action }) => action === 'allow') ?? [];
  const above = { ...filter, concealed };
  return new Map(
    [...allows, ...groupRulesOf(filter)]
      .filter((rule) => rule.direction === direction)
      .map((rule) => [rule, fateOf(rule, above)]),
  );
}

/** With `bounds`, of only that part of the rule. */
export function fateOf(rule: Rule, above: Above, bounds?: TrafficBlock): Fate {
  const [wide, all] = [widestOf(rule, above), servicesOf(rule)];
  const addresses = bounds ? common(wide, bounds.addresses) : wide;
  const services = bounds ? common(all, bounds.services) : all;
  if (addresses.length === 0 || services.length === 0)
    return { shares: NONE, overrides: NONE, grantedBy: NONE, hasEffect: false };

  const whole = { rule, remote: rule.remote, addresses, services, except: NONE };
  const walk: Walk = { above, shares: [], overrides: [], grantedBy: new Set(), hasEffect: false };
  let pieces: Piece[] = [{ ...whole, unmatched: addresses, handed: NONE }];
  for (const step of rulesAbove(above.operatorRules ?? NONE, rule)) {
    const theirs = { addresses: widestOf(step.by, above), services: servicesOf(step.by) };
    if (!overlap(services, theirs.services) || !overlap(addresses, theirs.addresses)) continue;
    pieces = pieces.flatMap((piece) => {
      if (!overlap(piece.services, theirs.services) || !overlap(piece.unmatched, theirs.addresses))
        return piece;
      const rest = { ...piece, services: without(piece.services, theirs.services) };
      const met = meet({ ...piece, services: common(piece.services, theirs.services) }, step, walk);
      return [...(rest.services.length > 0 ? [rest] : []), ...met];
    });
  }
  return {
    shares: joined([...pieces, ...walk.shares], shareKey),
    overrides: joined(walk.overrides, ({ by, isWhole }) => `${by.id} ${isWhole}`),
    grantedBy: [...walk.grantedBy],
    hasEffect: walk.hasEffect || pieces.length > 0,
  };
}

/** What is settled so far. */
interface Walk {
  readonly above: Above;
  readonly shares: Share[];
  readonly overrides: Override[];
  readonly grantedBy: Set<OperatorRule>;
  hasEffect: boolean;
}

/** Gives what is left unmatched of a piece, all of whose services the operator rule has. */
function meet(piece: Piece, { by, does }: RuleAbove, walk: Walk): Piece[] {
  const { above } = walk;
  const isSameRemote = remoteKey(by.remote) === remoteKey(piece.rule.remote);
  const unmatched = isSameRemote ? NONE : lessThoseOf(piece.unmatched, by, above);
  const isWhole = unmatched.length === 0;
  const { services } = piece;
  if (does === 'takes') {
    const isTold = (share: Share): boolean =>
      isWhole || overlap(share.addresses, widestOf(by, above));
    walk.shares.push(...piece.handed.filter(isTold).map((share) => ({ ...share, services })));
    walk.overrides.push({ by, services, isWhole });
    if (isWhole) return [];
    const addresses =
      piece.addresses === piece.unmatched ? unmatched : lessThoseOf(piece.addresses, by, above);
    const handed = piece.handed.filter((share) => !isTold(share));
    return [{ ...piece, addresses, unmatched, handed, except: [...piece.except, by] }];
  }
  if (does === 'grants') walk.grantedBy.add(by);
  else walk.hasEffect = true;
  if (isWhole) walk.shares.push(piece);
  if (isWhole) return [];
  const handed = does === 'hands' ? [...piece.handed, handedBy(by, piece, above)] : piece.handed;
  return [{ ...piece, unmatched, handed }];
}

function handedBy(pass: OperatorRule, piece: Share, above: Above): Share {
  const { rule, services } = piece;
  const theirs = widestOf(pass, above);
  const addresses = common(piece.addresses, theirs);
  const except = piece.except.filter((each) => overlap(widestOf(each, above), theirs));
  const isInside =
    rule.remote.kind === 'anywhere' ||
    (!isConcealed(rule.remote, above) &&
      !isConcealed(pass.remote, above) &&
      holdsAll(widestOf(rule, above), theirs));
  const share = { rule, services, addresses, except };
  return isInside
    ? { ...share, remote: pass.remote }
    : { ...share, remote: rule.remote, within: pass };
}

/** Less the addresses that the operator rule surely has, where that is cheap. */
function lessThoseOf(addresses: AddressSet, by: OperatorRule, above: Above): AddressSet {
  if (isConcealed(by.remote, above)) return addresses;
  const theirs = widestOf(by, above);
  const isLong =
    theirs.length > LONG_LIST &&
    addresses.length <= LONG_LIST &&
    countInside(theirs, addresses) > LONG_LIST;
  return isLong ? addresses : without(addresses, theirs);
}

/** The share for only these addresses: without the limits that miss them, and nothing if it surely has none of them. */
export function shareAt(share: Share, bounds: AddressSet, above: Above): Share | undefined {
  if (!overlap(share.addresses, bounds)) return undefined;
  const except = share.except.filter((by) => overlap(widestOf(by, above), bounds));
  const addresses = except.reduce(
    (left, by) => lessThoseOf(left, by, above),
    common(share.addresses, bounds),
  );
  return addresses.length > 0 ? { ...share, addresses, except } : undefined;
}

function shareKey({ remote, within, except }: Share): string {
  return `${remoteKey(remote)} ${within?.id} ${except.map(({ id }) => id)}`;
}

function joined<Item extends { services: ServiceSet }>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): readonly Item[] {
  if (items.length <= 1) return items;
  return [...groupBy(items, keyOf).values()].map((same) => ({
    ...same[0],
    services: uniteEdges(same.map(({ services }) => services)),
  }));
}

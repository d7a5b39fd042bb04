import { rememberedPair } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import { type AddressSet, addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import {
  combineEdges,
  type Edges,
  holdsAll,
  holdsPoint,
  INTERSECTION,
  meets,
} from '@/lib/policy/sets/edges';
import { isNoTraffic, type TrafficSet } from '@/lib/policy/sets/traffic-set';

import {
  atMost,
  type Bounds,
  EVERYTHING,
  exactly,
  intersectBounds,
  isExact,
  NOTHING,
  uniteBounds,
  UNKNOWN,
} from './bounds';
import { addressesAt, ARP_ETHERTYPE, FIELDS, OTHER_ETHERTYPES, PREDICATES } from './fields';
import { type Comparison, type Expression, parseMatch } from './parse';
import { type AddressSetLookup, valuesOf } from './values';

/** The frames that are not IP. */
export const FRAMES = ['arp', 'other'] as const;
export type Frame = (typeof FRAMES)[number];

export interface MatchScope {
  /** As the guest sees it: `ingress` for a `to-lport` ACL. */
  direction: Direction;
  /** The entries of an Address_Set, as OVN holds them. */
  addressSet: AddressSetLookup;
  /** Judges these in place of IP packets. The bounds are then everything, nothing or unknown. */
  frame?: Frame;
}

export interface MatchedPort {
  name: string;
  /** Undefined for a Port_Group with no port on the switch: OVN rejects a match that names one. */
  isIn(portGroup: string): boolean | undefined;
  /** What the port's own end of a packet may be. By default any address. */
  addresses?: AddressSet;
}

/** The IP packets of one port that a match selects. */
export type Matcher = (port: MatchedPort) => Bounds;

/** Undefined where it cannot be told exactly: the match tests something else, or OVN may reject it. */
export function readMatch(
  match: string,
  scope: MatchScope,
  port: MatchedPort,
): TrafficSet | undefined {
  const bounds = compileMatch(match, scope)(port);
  return isExact(bounds) ? bounds.surely : undefined;
}

/** Does once the work that is the same for every port. */
export function compileMatch(match: string, scope: MatchScope): Matcher {
  const expression = parseMatch(match);
  if (!expression) return () => UNKNOWN;
  const compiler = new Compiler(scope);
  const matcher = compiler.compile(expression);
  return (port) => {
    const bounds = matcher(port);
    // One term that OVN rejects voids the whole match, with no sign in the database.
    const mayBeVoid =
      compiler.mayBeRejected || compiler.portGroups.some((name) => port.isIn(name) === undefined);
    return mayBeVoid ? atMost(bounds.possibly) : bounds;
  };
}

const PORT_GROUP = /^@([a-z_.][\w.]*)$/i;

class Compiler {
  mayBeRejected = false;
  readonly portGroups: string[] = [];

  constructor(private readonly scope: MatchScope) {}

  compile(expression: Expression): Matcher {
    switch (expression.kind) {
      case 'boolean':
        return always(expression.value ? EVERYTHING : NOTHING);
      case 'and':
        return allOf(expression.terms.map((term) => this.compile(term)));
      case 'or': {
        const terms = expression.terms.map((term) => this.compile(term));
        return (port) => uniteBounds(terms.map((term) => term(port)));
      }
      case 'predicate': {
        const meaning = !expression.isNegated && parseMatch(PREDICATES.get(expression.name) ?? '');
        return meaning ? this.compile(meaning) : this.unread(UNKNOWN);
      }
      case 'comparison':
        return /^(in|out)port$/.test(expression.field)
          ? this.comparePort(expression)
          : this.compareNumber(expression);
    }
  }

  private comparePort({ field, relation, values }: Comparison): Matcher {
    const groups = values.flatMap((text) => PORT_GROUP.exec(text)?.[1] ?? []);
    const names = values.flatMap((text) => parseString(text) ?? []);
    if (relation !== '==' || groups.length + names.length < values.length) {
      return this.unread(UNKNOWN);
    }
    for (const group of groups) this.portGroups.push(group);
    if (field !== (this.scope.direction === 'ingress' ? 'outport' : 'inport'))
      return always(UNKNOWN);
    return (port) =>
      names.includes(port.name) || groups.some((group) => port.isIn(group)) ? EVERYTHING : NOTHING;
  }

  private compareNumber(comparison: Comparison): Matcher {
    const field = FIELDS[this.scope.direction].get(comparison.field);
    if (!field) return this.unread(UNKNOWN);
    const { scope, trafficOf, ownFamily } = field;
    const values = valuesOf(comparison, field, this.scope.addressSet);
    if (this.scope.frame) return this.compareFrame(this.scope.frame, comparison, values);
    // A set that we do not see may be an empty one, which makes `!=` true of every packet.
    if (!values) return this.unread(comparison.relation === '!=' ? UNKNOWN : atMost(scope));
    if (values.length === 0) return always(NOTHING);
    // OVN takes `!=` an empty address set for true, even of packets that lack the field.
    if (comparison.relation === '!=' && this.namesOnlyEmptySets(comparison))
      return always(EVERYTHING);
    if (trafficOf) return always(exactly(trafficOf(values)));
    if (!ownFamily) return always(atMost(scope));

    const [wanted, family] = [addressesAt(ownFamily, values), addressSet([wholeFamily(ownFamily)])];
    const [whole, part] = [exactly(scope), atMost(scope)];
    return ({ addresses = family }) => {
      const own = combineEdges(addresses, family, INTERSECTION);
      if (!meets(own, wanted)) return NOTHING;
      return holdsAll(wanted, own) ? whole : part;
    };
  }

  private compareFrame(frame: Frame, comparison: Comparison, values?: Edges<bigint>): Matcher {
    const { field, relation } = comparison;
    const isOfIp = !field.startsWith('eth.');
    if (!values) return this.unread(isOfIp && relation !== '!=' ? NOTHING : UNKNOWN);
    if (relation === '!=' && this.namesOnlyEmptySets(comparison)) return always(EVERYTHING);
    if (isOfIp) return always(NOTHING);
    if (field !== 'eth.type') return always(UNKNOWN);
    if (frame === 'arp') return always(holdsPoint(values, ARP_ETHERTYPE) ? EVERYTHING : NOTHING);
    return always(meets(values, OTHER_ETHERTYPES) ? UNKNOWN : NOTHING);
  }

  private namesOnlyEmptySets({ values }: Comparison): boolean {
    return values.every(
      (text) =>
        text.startsWith('$') && [...(this.scope.addressSet(text.slice(1)) ?? [])].length === 0,
    );
  }

  private unread(bounds: Bounds): Matcher {
    this.mayBeRejected = true;
    return always(bounds);
  }
}

function always(bounds: Bounds): Matcher {
  return () => bounds;
}

function allOf(terms: readonly Matcher[]): Matcher {
  // Most terms are the same for every port, and may hold a large address set.
  const intersect = rememberedPair(intersectBounds);
  return (port) =>
    terms.reduce(
      (bounds, term) => (isNoTraffic(bounds.possibly) ? NOTHING : intersect(bounds, term(port))),
      EVERYTHING,
    );
}

/** OVN's strings are JSON's. */
function parseString(text: string): string | undefined {
  try {
    return text.startsWith('"') ? (JSON.parse(text) as string) : undefined;
  } catch {
    return undefined;
  }
}

import { protocolLabel } from '../describe-rule';
import { forbiddenBy, type Statement } from './guardrail';
import { portSet } from '../port-set';
import type { Family, Prefix } from '../prefix';
import { ICMP, icmpOf, ICMPV6, isIpv6Only, portProtocol } from '../protocol';
import type { Action, Remote, RuleMeaning } from '../rule';
import { prefixesOf } from '../sets/address-set';
import { holdsAll, meets, sameEdges, subtractEdges } from '../sets/edges';
import { ALL_SERVICES, portsIn, servicesOf, type ServiceSet } from '../sets/service-set';

type Service = Pick<RuleMeaning, 'protocol' | 'selector'>;

/** The policy that denies what a guardrail forbids. */
export interface Closure {
  readonly rules: readonly (RuleMeaning & { readonly action: Action })[];
  /** The entries of the address group that the rules name. Empty if they name none. */
  readonly addresses: readonly Prefix[];
  /** Protocols that the guardrail lists and no rule can name, such as `IPV6-ENCAP over IPv4`. */
  readonly unnamed: readonly string[];
}

/** More prefixes than this go into an address group: `internet` is nearly 200. */
const MOST_INLINE = 4;
const FAMILIES: readonly Family[] = [4, 6];
const BYTES = Array.from({ length: 256 }, (_, number) => number);
const WHOLE = { kind: 'all' } as const;

/**
 * `never` becomes denies alone. No denies can say "all other protocols", so `only` passes what it lists
 * and denies the rest. A pass skips every later policy: see `priorityFor`.
 */
export function closureOf(statement: Statement, addressGroupId: string): Closure {
  const { direction, ...forbidden } = forbiddenBy(statement);
  const isOnly = statement.mode === 'only';
  const listed = splitServices(
    isOnly ? subtractEdges(ALL_SERVICES, forbidden.services) : forbidden.services,
  );
  const prefixes = prefixesOf(forbidden.addresses);
  const families = FAMILIES.filter((family) => prefixes.some((each) => each.family === family));
  const isLong = prefixes.length > MOST_INLINE;
  const ends = isLong
    ? families.map((family) => ({
        family,
        remote: { kind: 'address-group', id: addressGroupId } as const,
      }))
    : prefixes.map((prefix) => ({ family: prefix.family, remote: remoteOf(prefix) }));

  const rulesFor = (action: Action, services: readonly Service[]): Closure['rules'] =>
    services.flatMap((service) =>
      ends
        .filter(({ family }) => canName(service.protocol, family))
        .map((end) => ({ action, direction, ...service, ...end })),
    );
  return {
    rules: isOnly
      ? [...rulesFor('pass', listed), ...rulesFor('deny', [{ protocol: null, selector: WHOLE }])]
      : rulesFor('deny', listed),
    addresses: isLong ? prefixes : [],
    unnamed: listed.flatMap(({ protocol }) =>
      protocol !== null && protocol !== ICMPV6 && isIpv6Only(protocol) && families.includes(4)
        ? `${protocolLabel(protocol)} over IPv4`
        : [],
    ),
  };
}

/**
 * A free priority, or undefined if none will do. Denies go first, where nothing overrules them. A policy
 * that passes goes last, where it skips nothing and so opens nothing.
 */
export function priorityFor(
  place: 'first' | 'last',
  taken: readonly number[],
  highest: number,
): number | undefined {
  if (taken.length === 0) return 100;
  if (place === 'last') {
    const last = Math.max(...taken);
    return last < highest ? Math.min(last + 100, highest) : undefined;
  }
  const first = Math.min(...taken);
  if (first > 0) return Math.floor(first / 2);
  return taken.map((each) => each + 1).find((each) => each <= highest && !taken.includes(each));
}

/** Each family has its own ICMP, and a rule that named the other's would be read as for its own. */
function canName(protocol: number | null, family: Family): boolean {
  if (protocol === ICMP || protocol === ICMPV6) return protocol === icmpOf(family);
  return protocol === null || family === 6 || !isIpv6Only(protocol);
}

function remoteOf(prefix: Prefix): Remote {
  return prefix.length === 0 ? { kind: 'anywhere' } : { kind: 'prefix', prefix };
}

/** A guardrail lists whole protocols, port ranges and whole ICMP types, and nothing finer. */
function splitServices(set: ServiceSet): Service[] {
  if (sameEdges(set, ALL_SERVICES)) return [{ protocol: null, selector: WHOLE }];
  return BYTES.flatMap((protocol): Service[] => {
    const whole = servicesOf({ protocol, selector: WHOLE });
    if (!meets(set, whole)) return [];
    if (holdsAll(set, whole)) return [{ protocol, selector: WHOLE }];
    if (portProtocol(protocol)) {
      return portsIn(set, protocol).map((range) => ({
        protocol,
        selector: { kind: 'ports', ports: portSet([range]), portGroupId: null },
      }));
    }
    return BYTES.map((type): Service => ({
      protocol,
      selector: { kind: 'icmp', type, code: null },
    })).filter((service) => meets(set, servicesOf(service)));
  });
}

import { type Bounds, compileMatch, type MatchScope } from '@/lib/compile/ovn/match';
import { exactly, isExact } from '@/lib/compile/ovn/match/bounds';
import { UNFRAGMENTED } from '@/lib/compile/ovn/operator/services';
import { splitPorts } from '@/lib/compile/ovn/split-ports';
import { protocolNumber } from '@/lib/policy/protocol';
import { servicesOf } from '@/lib/policy/sets/service-set';
import { intersectTraffic, trafficSet } from '@/lib/policy/sets/traffic-set';

import { addressesOf } from './revise';

export const DIRECTIONS = { ingress: 'to-lport', egress: 'from-lport' } as const;

export type RuleAcl = Readonly<Record<'direction' | 'match' | 'action', string>>;

/** What the ACL selects for a member of its group. A connection is judged by a whole packet. */
export function aclTraffic(acl: RuleAcl, addressSet: MatchScope['addressSet']): Bounds {
  const direction = acl.direction === DIRECTIONS.ingress ? 'ingress' : 'egress';
  const read = (match: string): Bounds =>
    compileMatch(match, { direction, addressSet })({ name: '', isIn: () => true });
  const whole = acl.match.replace(` && ${UNFRAGMENTED}`, '');
  const split = splitPorts(whole);
  const rest = split && read(split.rest);
  if (!split || !rest || !isExact(rest)) return read(whole);
  const selector = { kind: 'ports', ports: split.ports, portGroupId: null } as const;
  const services = servicesOf({ protocol: protocolNumber(split.protocol) ?? null, selector });
  const listed = trafficSet({ addresses: addressesOf([rest.surely]), services });
  return exactly(intersectTraffic(rest.surely, listed));
}

/** Equal for ACLs that select the same: `aclTraffic` takes a port to be in whichever group one names. */
export function inAnyGroup({ direction, match }: RuleAcl): string {
  return `${direction} ${match.replace(/@\w+/, '@')}`;
}

/** No ACL that we write for a rule names two address sets. */
export function setNamedBy({ match }: Pick<RuleAcl, 'match'>): string | undefined {
  return /\$(\w+)/.exec(match)?.[1];
}

import { decide, servicesByRemotes } from '../evaluator';
import { remoteAddresses } from '../filter';
import { statelessReplies } from '../operator/stateless-replies';
import type { PortRange } from '../port-set';
import { icmpOf, TCP } from '../protocol';
import { ICMP_REPLIES } from '../reply-packets';
import { type Direction, remoteKey, type Rule, type RuleFields } from '../rule';
import { addressPoint } from '../sets/address-set';
import { holdsAll, holdsPoint, meets } from '../sets/edges';
import { servicePoint, type ServiceSet } from '../sets/service-set';
import { casesOf, type Endpoint } from './endpoint';
import { echo, isPing, type Packet, portOf } from './packet';
import { ruleFor } from './suggest';

/** Where Linux picks a client's own port, to which the replies go. */
export const CLIENT_PORTS: PortRange = { min: 32768, max: 60999 };

const OPPOSITE: Record<Direction, Direction> = { ingress: 'egress', egress: 'ingress' };

export interface Replies {
  /** `partly`: it depends on the port that the client happens to pick, or on where it runs. `unknown`: on a concealed group's addresses. */
  readonly verdict: 'allow' | 'partly' | 'drop' | 'unknown';
  /** They need no rule, since they answer what an operator allows. */
  readonly isByOperator?: true;
  /** An operator's rule denies some or all of them, so no rule of a security group would mend it. */
  readonly isDenied?: true;
  /** They are denied, but OVN lets them by where the other end's conntrack on the same chassis knows them. */
  readonly passOnOneChassis?: true;
  readonly suggestion?: RuleFields;
}

/** What becomes of the answer to an allowed packet at a stateless interface. Undefined for one that gets none. */
export function judgeReplies(endpoint: Endpoint, packet: Packet): Replies | undefined {
  if (endpoint.stateful || endpoint.quarantine) return undefined;
  if ('type' in packet.service && !isPing(packet)) return undefined;
  if (endpoint.isMonitored) return undefined;
  const [known, ...others] = casesOf(endpoint).map((each) => repliesIn(each, packet));
  const isSure = others.every(({ verdict }) => verdict === known?.verdict);
  const suggestion = others.some(({ isDenied }) => isDenied) ? undefined : known?.suggestion;
  if (!isSure) return { verdict: 'unknown', suggestion };
  return known?.suggestion ? { ...known, suggestion } : known;
}

function repliesIn(endpoint: Endpoint, packet: Packet): Replies {
  const { direction, remote, service } = packet;
  if (isAnsweredByItself(endpoint, packet)) return { verdict: 'allow', isByOperator: true };
  const reply: Packet = {
    direction: OPPOSITE[direction],
    remote,
    service: isPing(packet) ? echo(remote.family, 'reply') : service,
  };
  const ports = portOf(service) === undefined ? undefined : CLIENT_PORTS;
  const placeOf = (port?: number): number =>
    servicePoint(port ? { protocol: service.protocol, port } : reply.service);
  const needed = [placeOf(ports?.min), placeOf(ports?.max) + 1];
  const open = servicesWith(endpoint, reply);
  if (holdsAll(open, needed)) return { verdict: 'allow' };
  const verdict = meets(open, needed) ? 'partly' : 'drop';
  const canHelp = holdsAll(servicesWith({ ...endpoint, portSecurity: false }, reply), needed);
  if (canHelp) return { verdict, suggestion: ruleFor(reply, ports) };
  const untracked = servicesWith({ ...endpoint, operatorRules: [] }, reply);
  return !endpoint.isOnAgent && meets(untracked, needed)
    ? { verdict: 'partly', isDenied: true, passOnOneChassis: true }
    : { verdict, isDenied: true };
}

/** An operator allows it, and either its replies are told by their headers, or no stateless rule keeps it from being tracked. */
function isAnsweredByItself(endpoint: Endpoint, { direction, remote, service }: Packet): boolean {
  const { by, verdict } = decide(endpoint, direction, remote, service);
  if (by !== 'operator_rule' || verdict !== 'allow') return false;
  const point = servicePoint(service);
  const { icmp } = statelessReplies([point, point + 1], remote.family);
  if (service.protocol === TCP || icmp.length > 0) return true;
  const below = decide({ ...endpoint, operatorRules: [] }, direction, remote, service);
  return below.by !== 'group_rule';
}

/** All that passes with the packet's far end, in its direction. */
function servicesWith(endpoint: Endpoint, { direction, remote }: Packet): ServiceSet {
  const holdsRemote = (rule: Rule): boolean =>
    rule.family === remote.family &&
    holdsPoint(remoteAddresses(rule.remote, rule.family, endpoint.addresses), addressPoint(remote));
  const rules = endpoint.rules.filter(holdsRemote);
  const operatorRules = (endpoint.operatorRules ?? []).filter(holdsRemote);
  const keys = new Set([
    'anywhere',
    ...[...rules, ...operatorRules].map((rule) => remoteKey(rule.remote)),
  ]);
  return servicesByRemotes({ ...endpoint, rules, operatorRules }, direction)([[...keys]]).always;
}

/** At a stateless interface, the operator's allow of the ICMP request that this packet would answer. */
export function operatorAllowAnswered(endpoint: Endpoint, packet: Packet): Rule | undefined {
  const { direction, remote, service } = packet;
  if (endpoint.stateful || endpoint.isMonitored || endpoint.quarantine) return undefined;
  if (service.protocol !== icmpOf(remote.family) || !('type' in service)) return undefined;
  const [type] = ICMP_REPLIES[remote.family].find(([, reply]) => reply === service.type) ?? [];
  if (type === undefined) return undefined;
  const request = { protocol: service.protocol, type, code: 0 };
  const { by, verdict, rules } = decide(endpoint, OPPOSITE[direction], remote, request);
  return by === 'operator_rule' && verdict === 'allow' ? rules[0] : undefined;
}

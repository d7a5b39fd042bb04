import {
  intersect,
  NO_PORTS,
  type PortRange,
  type PortSet,
  portSet,
  subtract,
  union,
} from '../port-set';
import type { RuleFields } from '../rule';
import { compareRules } from './compare';
import type { Endpoint } from './endpoint';
import { echo, isPing, type Packet, portOf } from './packet';
import { ruleFor } from './suggest';

/** Where Linux picks a client's own port, to which the replies go. */
export const CLIENT_PORTS: PortRange = { min: 32768, max: 60999 };

export interface Replies {
  /** `partly`: it depends on the port that the client happens to pick. */
  readonly verdict: 'allow' | 'partly' | 'drop';
  readonly suggestion?: RuleFields;
}

/** What becomes of the answer at a stateless interface. Undefined for a packet that gets none. */
export function judgeReplies(endpoint: Endpoint, packet: Packet): Replies | undefined {
  const { remote, service } = packet;
  if ('type' in service && !isPing(packet)) return undefined;
  const reply: Packet = {
    direction: packet.direction === 'ingress' ? 'egress' : 'ingress',
    remote,
    service: isPing(packet) ? echo(remote.family, 'reply') : service,
  };
  if (portOf(service) !== undefined) return judgeClientPorts(endpoint, reply);
  return compareRules(endpoint, reply).some(({ differences }) => differences.length === 0)
    ? { verdict: 'allow' }
    : { verdict: 'drop', suggestion: ruleFor(reply) };
}

function judgeClientPorts(endpoint: Endpoint, reply: Packet): Replies {
  const needed = portSet([CLIENT_PORTS]);
  const open = compareRules(endpoint, reply)
    .filter(({ differences }) => differences.every((difference) => difference === 'port'))
    .map(({ rule: { selector } }): PortSet => (selector.kind === 'ports' ? selector.ports : needed))
    .reduce((all, ports) => union(all, ports), NO_PORTS);
  if (subtract(needed, open).length === 0) return { verdict: 'allow' };
  const verdict = intersect(needed, open).length > 0 ? 'partly' : 'drop';
  return { verdict, suggestion: ruleFor(reply, CLIENT_PORTS) };
}

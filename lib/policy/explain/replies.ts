import { allowancesOf } from '../evaluator';
import type { PortRange } from '../port-set';
import type { RuleFields } from '../rule';
import { addressPoint } from '../sets/address-set';
import { holdsAll, holdsPoint, meets, uniteEdges } from '../sets/edges';
import { servicePoint } from '../sets/service-set';
import type { Endpoint } from './endpoint';
import { echo, isPing, type Packet, portOf } from './packet';
import { ruleFor } from './suggest';

/** Where Linux picks a client's own port, to which the replies go. */
export const CLIENT_PORTS: PortRange = { min: 32768, max: 60999 };

export interface Replies {
  /** `partly`: it depends on the port that the client happens to pick. `unknown`: on a concealed group's addresses. */
  readonly verdict: 'allow' | 'partly' | 'drop' | 'unknown';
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
  const ports = portOf(service) === undefined ? undefined : CLIENT_PORTS;
  const placeOf = (port?: number): number =>
    servicePoint(port ? { protocol: service.protocol, port } : reply.service);
  const needed = [placeOf(ports?.min), placeOf(ports?.max) + 1];
  const open = uniteEdges(
    allowancesOf(endpoint, reply.direction)
      .filter(({ addresses }) => holdsPoint(addresses, addressPoint(remote)))
      .map(({ services }) => services),
  );
  if (holdsAll(open, needed)) return { verdict: 'allow' };
  return { verdict: meets(open, needed) ? 'partly' : 'drop', suggestion: ruleFor(reply, ports) };
}

// Nothing tracks the connections of an interface in stateless groups, so the replies to what an operator
// allows must be told by their headers. That is safe only for packets that can start nothing.
import type { Family } from '../prefix';
import { icmpOf, TCP } from '../protocol';
import { ICMP_REPLIES } from '../reply-packets';
import { intersectEdges, meets } from '../sets/edges';
import { servicePoint, servicesOf, type ServiceSet } from '../sets/service-set';

export interface StatelessReplies {
  /** The TCP services whose packets pass the other way, if they carry an ACK. */
  readonly tcp: ServiceSet;
  /** The ICMP requests among the services, each with the type that passes the other way. */
  readonly icmp: readonly (readonly [request: number, reply: number])[];
}

const ALL_TCP = servicesOf({ protocol: TCP, selector: { kind: 'all' } });

/** These pass above every operator rule. Any other reply is judged as a packet in its own direction, unless a switch tracked its request. */
export function statelessReplies(services: ServiceSet, family: Family): StatelessReplies {
  const hasRequest = ([type]: readonly [number, number]): boolean => {
    const point = servicePoint({ protocol: icmpOf(family), type, code: 0 });
    return meets([point, point + 1], services);
  };
  return { tcp: intersectEdges(services, ALL_TCP), icmp: ICMP_REPLIES[family].filter(hasRequest) };
}

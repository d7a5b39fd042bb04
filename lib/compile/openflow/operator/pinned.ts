import type { PortPolicy } from '@/lib/formats/port-security';
import { UDP } from '@/lib/policy/protocol';

import type { Flow } from '../flow';
import { icmpv6, ROUTER_ADVERTISEMENT, ROUTER_SOLICITATION } from '../pin';
import { PRIORITY, STAGE, TABLE } from '../pipeline';
import { belowOperator, type Governed, verdictFlows } from './above-groups';

/** Puts operator rules between a guard's pin and its groups' rules. `own` are its flows without them. */
export function* underOperator(
  own: Iterable<Flow>,
  port: Governed,
  { dhcpClientOnly }: PortPolicy,
): Generator<Flow> {
  for (const flow of own) {
    if (!(port.isQuarantined && passesDhcp(flow))) yield belowOperator(flow, port);
  }
  for (const direction of ['ingress', 'egress'] as const) {
    yield* verdictFlows(port, direction);
    if (dhcpClientOnly) continue;
    // A router's part in neighbour discovery, which its ACL admits too low.
    const type = direction === 'ingress' ? ROUTER_SOLICITATION : ROUTER_ADVERTISEMENT;
    yield {
      table: TABLE[direction],
      priority: PRIORITY.clientControl,
      match: { reg6: port.id, reg7: STAGE[direction], ip: { ...icmpv6(type), icmpCode: 0 } },
      actions: port.onward(direction),
    };
  }
}

/** No rule names a UDP source port, so only the exemptions for DHCP do. */
function passesDhcp({ match: { ip }, actions }: Flow): boolean {
  return ip?.protocol === UDP && ip.sourcePort !== undefined && actions.length > 0;
}

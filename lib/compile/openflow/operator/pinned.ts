import { UDP } from '@/lib/policy/protocol';

import type { Flow } from '../flow';
import { belowOperator, type Governed, verdictFlows } from './above-groups';

/** Puts operator rules between a guard's pin and its groups' rules. `own` are its flows without them. */
export function* underOperator(own: Iterable<Flow>, port: Governed): Generator<Flow> {
  for (const flow of own) {
    if (!(port.isQuarantined && passesDhcp(flow))) yield belowOperator(flow, port);
  }
  for (const direction of ['ingress', 'egress'] as const) yield* verdictFlows(port, direction);
}

/** No rule names a UDP source port, so only the exemptions for DHCP do. */
function passesDhcp({ match: { ip }, actions }: Flow): boolean {
  return ip?.protocol === UDP && ip.sourcePort !== undefined && actions.length > 0;
}

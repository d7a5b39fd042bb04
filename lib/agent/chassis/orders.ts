import { type ChassisOrders, type ChassisPort, readTraffic } from '@/lib/formats/chassis-protocol';
import { storedPrefix } from '@/lib/policy/prefix';

import type { AdmittedTraffic, PortPolicy } from '../conntrack/forbidden';

export interface OrderedPort extends ChassisPort {
  judgedBy: PortPolicy | undefined;
}

export interface Orders {
  generation: number;
  ports: ReadonlyMap<string, OrderedPort>;
}

/** Fills in the policies that the server left out, since the previous orders named them. */
export function readOrders(sent: ChassisOrders, previous: Orders | undefined): Orders {
  const policies = new Map<string | null, AdmittedTraffic | undefined>();
  for (const port of previous?.ports.values() ?? []) {
    policies.set(port.policy, port.judgedBy?.admitted);
  }
  for (const [digest, { ingress, egress }] of Object.entries(sent.policies)) {
    policies.set(digest, { ingress: readTraffic(ingress), egress: readTraffic(egress) });
  }
  const ports = sent.ports.map((port): [string, OrderedPort] => {
    const admitted = policies.get(port.policy);
    if (port.policy !== null && !admitted) {
      throw new Error(`The server named a policy for ${port.name} that it had not sent.`);
    }
    const judgedBy = admitted && { admitted, addresses: port.addresses.map(storedPrefix) };
    return [port.name, { ...port, judgedBy }];
  });
  return { generation: sent.generation, ports: new Map(ports) };
}

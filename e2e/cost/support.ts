import type { Lab } from '@/lib/lab';

import { type Client, ingress } from '../support/client';
import { BRIDGE, startOvsWorld } from '../support/hosts';
import { startWorld } from '../support/world';

export const BACKENDS = [
  { backend: 'ovn', bridge: 'br-int', start: () => startWorld() },
  { backend: 'agent', bridge: BRIDGE, start: startOvsWorld },
] as const;

export const times = <T>(length: number, make: (at: number) => T) =>
  Array.from({ length }, (_, at) => make(at));

/** No two are neighbours, so that no prefix can stand for several. */
export const scattered = (count: number, first = 0) =>
  times(count, (at) => `172.16.${(first + at) >> 7}.${2 * ((first + at) & 127) + 1}/32`);

export async function addRules(client: Client, groupId: string, rules: object[]) {
  for (let start = 0; start < rules.length; start += 1000) {
    const batch = rules.slice(start, start + 1000).map((rule) => ingress(groupId, rule));
    await client.ok('POST', '/v2.0/security-group-rules', { security_group_rules: batch });
  }
}

export async function countFlows(lab: Lab, bridge: string) {
  const summary = await lab.run('ovs-ofctl', 'dump-aggregate', bridge);
  return Number(/flow_count=(\d+)/.exec(summary)![1]);
}

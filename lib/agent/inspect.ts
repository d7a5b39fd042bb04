import { cookiesOf, OBJECT_COOKIES } from '@/lib/compile/openflow/cookie';
import { readRulePlace } from '@/lib/compile/openflow/rules';
import { printTrace, readTrace, type TracePacket } from '@/lib/compile/openflow/trace';
import { groupBy } from '@/lib/policy/group-by';

import type { Placement } from './plan';
import type { BridgeTools, LiveFlow } from './switch/tools';
import type { ObjectKey, RuleCount, TraceResult } from './types';

export async function liveFlows(tools: BridgeTools, { object }: Placement): Promise<string[]> {
  const flows = await tools.dump({ cookies: cookiesOf(object.id) });
  return flows.map(({ text }) => text);
}

/** For objects of one bridge. */
export async function countRules(
  tools: BridgeTools,
  placements: readonly Placement[],
): Promise<(ObjectKey & { rules: RuleCount[] })[]> {
  const flows = await tools.dump({ cookies: OBJECT_COOKIES, counters: true });
  // By the whole cookie: in another version of the object, a rule's place means another rule.
  const byCookie = groupBy(flows, ({ cookie }) => cookie);
  return placements.map((placement) => ({
    origin: placement.object.origin,
    name: placement.object.name,
    rules: sumByRule(placement, byCookie.get(placement.flows?.cookie ?? '') ?? []),
  }));
}

function sumByRule({ policy }: Placement, flows: readonly LiveFlow[]): RuleCount[] {
  const zeroes = (direction: RuleCount['direction']): RuleCount[] =>
    (policy?.acl[direction] ?? []).map(({ id = null }, index) => {
      return { direction, index, id, packets: 0, bytes: 0 };
    });
  const counts = { ingress: zeroes('ingress'), egress: zeroes('egress') };
  for (const { text } of flows) {
    const place = readRulePlace(text);
    const count = place && counts[place.direction][place.index];
    if (!count) continue;
    count.packets += Number(/n_packets=(\d+)/.exec(text)?.[1] ?? 0);
    count.bytes += Number(/n_bytes=(\d+)/.exec(text)?.[1] ?? 0);
  }
  return [...counts.ingress, ...counts.egress];
}

export async function tracePacket(
  tools: BridgeTools,
  { object, ofport, policy, state, reason }: Placement,
  packet: TracePacket,
): Promise<TraceResult> {
  if (ofport === null)
    throw new Error(`${object.name} has no TAP to trace. ${reason ?? ''}`.trim());
  if (state === 'open')
    throw new Error(`${object.name} has no flows to trace: it is not filtered.`);
  const attachment = { id: object.id, ofport };
  const output = await tools.trace(printTrace(attachment, policy, packet));
  const { isAllowed, rule } = readTrace(
    output,
    attachment,
    packet.direction,
    object.guard.kind !== 'unpinned',
  );
  return {
    verdict: isAllowed ? 'allow' : 'drop',
    rule: rule ? { ...rule, id: policy?.acl[rule.direction][rule.index]?.id ?? null } : null,
    output,
  };
}

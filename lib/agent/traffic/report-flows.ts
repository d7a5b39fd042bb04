import { cookiesOf, WATCH_ID } from '@/lib/compile/openflow/cookie';
import { reportingFlows } from '@/lib/compile/openflow/watch';
import { DROP_METER } from '@/lib/compile/ovn/watch';

import { flowSet } from '../flow-set';
import type { BridgeTools } from '../switch/tools';
import type { WatchedPort } from './types';

export function meterIn(flow: string): number | undefined {
  return Number(/\bmeter_id=(\d+)/.exec(flow)?.[1]) || undefined;
}

/** Gives a plain bridge the flows and meters that report these ports' drops, and takes away any others. */
export async function keepReportFlows(
  tools: BridgeTools,
  ports: readonly Pick<WatchedPort, 'zone' | 'isTracked'>[],
): Promise<void> {
  const cookies = cookiesOf(WATCH_ID);
  const zones = ports.map(({ zone }) => zone);
  const [live, meters] = [await tools.dump({ cookies }), await tools.meterCounts()];
  const { cookie, lines = [] } =
    flowSet(
      WATCH_ID,
      ports.flatMap(({ zone, isTracked }) => reportingFlows(zone, isTracked)),
    ) ?? {};
  const unmetered = zones.filter((zone) => !meters.has(zone));
  const isWhole = live.length === lines.length && live.every((flow) => flow.cookie === cookie);
  if (isWhole && unmetered.length === 0) return;

  // First, since a flow whose meter is missing reports every packet.
  for (const zone of unmetered) await tools.addMeter(zone, DROP_METER);
  await tools.bundle([`flow delete cookie=${cookies}`, ...lines.map((line) => `flow add ${line}`)]);
  for (const meter of new Set(live.flatMap(({ text }) => meterIn(text) ?? []))) {
    if (!zones.includes(meter)) await tools.deleteMeter(meter);
  }
}

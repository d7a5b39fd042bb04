import type { SwitchReport } from '@/lib/formats/agent-protocol';
import type { Read } from '@/lib/model/context';

import type { Host } from './schema';

/** What a connected agent says of its switch. Without one, refusals come later, as a failed status. */
export async function reportOf({ db }: Read, host: Host): Promise<SwitchReport | undefined> {
  const row = await db.agentReport.findFirst({ where: { host_id: host.id, is_current: true } });
  const report = (row?.report ?? undefined) as SwitchReport | undefined;
  return report?.problem ? undefined : report;
}

export function whyNotABridge(
  host: Host,
  report: SwitchReport | undefined,
  bridge: string,
): string | undefined {
  if (bridge === report?.chassis?.bridge) {
    return `${bridge} is OVN's bridge on ${host.name}, whose interfaces need no mapping`;
  }
  if (!report || report.bridges.some(({ name }) => name === bridge)) return undefined;
  return `${bridge} is not an Open vSwitch bridge on ${host.name}, and a Linux bridge takes no flows`;
}

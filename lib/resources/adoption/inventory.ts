import { ago, kysely } from '@/lib/db/query';
import { SILENCE_MS, type SwitchReport } from '@/lib/formats/agent-protocol';
import type { Read } from '@/lib/model/context';
import type { ForeignPort, ForeignPorts, Sighting } from '@/lib/model/foreign-ports';
import type { StoredAdoption } from '@/lib/model/schemas/adoption';

import { guardedTapsIn, sightTap, tapsIn } from './taps';

export interface Inventory {
  ports: ForeignPort[];
  /** A sentence on each place whose ports are missing from the list. */
  unseen: string[];
}

/** The switch ports and TAPs that nothing of ours filters. Checks no permission. */
export async function takeInventory(read: Read, ovn: ForeignPorts): Promise<Inventory> {
  const reports = await currentReports(read);
  const unseen = ovn.isOutOfReach ? ["OVN's northbound database cannot be reached."] : [];
  const found = [ovn.unmanaged()];
  for (const [host, report] of reports) {
    if (!report) unseen.push(`The agent on ${host} is not reporting its bridges.`);
    const guarded = report && guardedTapsIn(report);
    if (report) found.push(tapsIn(host, report).filter(({ name }) => !guarded?.has(name)));
  }
  // Neither OVN nor an agent has heard yet of what was adopted a moment ago.
  const rows = await read.db.adoption.findMany({ select: { host_name: true, port_id: true } });
  const adopted = new Set(rows.map(({ host_name, port_id }) => portKey(host_name, port_id)));
  return { ports: found.flat().filter(({ host, id }) => !adopted.has(portKey(host, id))), unseen };
}

/** Gives a way to tell how each adoption's port stands now. Checks no permission. */
export async function lookAround(
  read: Read,
  ovn: ForeignPorts,
): Promise<(adoption: StoredAdoption) => Sighting> {
  const reports = await currentReports(read);
  return (adoption) =>
    adoption.host_name
      ? sightTap(adoption, reports.get(adoption.host_name))
      : ovn.sighting(adoption.interface_id);
}

/** A host's name has no slash. */
export function portKey(host: string | null | undefined, nameOrId: string): string {
  return `${host ?? ''}/${nameOrId}`;
}

async function currentReports({ db }: Read): Promise<Map<string, SwitchReport | undefined>> {
  const rows = await kysely(db)
    .selectFrom('hosts')
    .leftJoin('agent_reports', (join) =>
      join
        .onRef('host_id', '=', 'id')
        .on('is_current', '=', true)
        .on('seen_at', '>', ago(SILENCE_MS)),
    )
    .select(['name', 'report'])
    .orderBy('name')
    .$narrowType<{ report: SwitchReport | null }>()
    .execute();
  return new Map(
    rows.map(({ name, report }) => [name, report && !report.problem ? report : undefined]),
  );
}

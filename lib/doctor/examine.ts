import { globalRow } from '@/lib/backends/ovn/northbound';
import type { DatabaseFacts, HostFacts } from '@/lib/db/facts';
import { type DatabaseLocation, ReadOnlyDatabase } from '@/lib/db/read-only';
import type { StatusSummary } from '@/lib/db/status-question';
import type { OvnSettings } from '@/lib/model/settings';

import { checkAgents } from './agents';
import { type Check, fault, ok, warning, within } from './check';
import { checkDatabase } from './database';
import { checkOvn } from './ovn';
import { checkStamp } from './stamp';
import { checkStatuses } from './statuses';

type Installation = DatabaseLocation & { ovn?: OvnSettings };

/** Looks at a whole installation and changes nothing. No one wait is longer than `patienceMs`. */
export async function examine(installation: Installation, patienceMs: number): Promise<Check[]> {
  const { databaseUrl, dataDir, ovn } = installation;
  const { checks: ovnChecks = [], northbound: live } = ovn ? await checkOvn(ovn, patienceMs) : {};
  const labels = live && new Map(globalRow(live)?.external_ids);
  const database = new ReadOnlyDatabase({ databaseUrl, dataDir });
  const read = (): Promise<DatabaseFacts> => within(patienceMs, database.facts());
  try {
    const facts = await read();
    const { installation, isServed } = facts;
    const readAgain = async (): Promise<HostFacts[]> => (await read()).installation?.hosts ?? [];
    // A schema that cannot be read says nothing of whose the rows are. An empty database does.
    const isKnown = installation !== undefined || facts.history.length === 0;
    const [own, stamp, agents, summary] = await Promise.all([
      checkDatabase(facts, { isEmbedded: !databaseUrl, holderPid: database.holderPid }),
      ovn && live && isKnown ? checkStamp({ live, labels, facts }, ovn, patienceMs) : [],
      installation ? checkAgents(installation, isServed, { patienceMs, readAgain }) : [],
      installation && isServed ? askStatuses(database, patienceMs) : undefined,
    ]);
    const ofOvn = [ovn ? ovnChecks : withoutOvn(facts), stamp].flat();
    // A fault of all of OVN is every object's reason too, and is told once.
    const isTold = !!summary?.problem && ofOvn.some(({ state }) => state === 'fault');
    const statuses = summary === undefined || isTold ? [] : checkStatuses(summary);
    return [...own, ...ofOvn, ...agents, ...statuses];
  } catch (error) {
    const mend = remedyFor(installation, database.holderPid);
    return [fault('database', (error as Error).message, mend), ...ovnChecks];
  } finally {
    live?.close();
    await within(patienceMs, database.close()).catch(() => {});
  }
}

function askStatuses(
  database: ReadOnlyDatabase,
  patienceMs: number,
): Promise<StatusSummary | null> {
  // The inner wait ends first, with a standby's answer if there is no other.
  return within(patienceMs, database.statuses(patienceMs * 0.9)).catch(() => null);
}

function withoutOvn({ installation }: DatabaseFacts): Check {
  if (installation?.hosts.length) return ok('OVN', 'None is given; only agents enforce.');
  const finding = 'None is given and there are no hosts, so nothing is enforced.';
  return warning('OVN', finding, "Give this command the server's --ovn-nb and --ovn-sb.");
}

function remedyFor({ databaseUrl }: Installation, holderPid: number | undefined): string {
  if (holderPid) {
    return `Process ${holderPid} holds the embedded database's lock. Unless it is only busy, restart it.`;
  }
  return databaseUrl
    ? 'See that PostgreSQL is running, and that DATABASE_URL names it and a role that may read it.'
    : "Use the server's user and --data. If the folder is lost or damaged, restore a backup.";
}

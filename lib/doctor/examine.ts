import type { DatabaseFacts, HostFacts } from '@/lib/db/facts';
import { type DatabaseLocation, Onlooker } from '@/lib/db/onlooker';
import { globalRow } from '@/lib/enforce/ovn/northbound';
import type { OvnSettings } from '@/lib/server/settings';

import { checkAgents } from './agents';
import { type Check, fault, ok, warning, within } from './check';
import { checkDatabase } from './database';
import { checkOvn } from './ovn';
import { checkStamp } from './stamp';

type Subject = DatabaseLocation & { ovn?: OvnSettings };

/** Looks at a whole installation and changes nothing. No one wait is longer than `patienceMs`. */
export async function examine(subject: Subject, patienceMs: number): Promise<Check[]> {
  const { databaseUrl, dataDir, ovn } = subject;
  const { checks: ovnChecks = [], northbound: live } = ovn ? await checkOvn(ovn, patienceMs) : {};
  const labels = live && new Map(globalRow(live)?.external_ids);
  const database = new Onlooker({ databaseUrl, dataDir });
  const read = (): Promise<DatabaseFacts> => within(patienceMs, database.facts());
  try {
    const facts = await read();
    const { installation, isServed } = facts;
    const readAgain = async (): Promise<HostFacts[]> => (await read()).installation?.hosts ?? [];
    // A schema that cannot be read says nothing of whose the rows are. An empty database does.
    const isKnown = installation !== undefined || facts.history.length === 0;
    const checks = await Promise.all([
      checkDatabase(facts, { isEmbedded: !databaseUrl, holderPid: database.holderPid }),
      ovn ? ovnChecks : withoutOvn(facts),
      ovn && live && isKnown ? checkStamp({ live, labels, facts }, ovn, patienceMs) : [],
      installation ? checkAgents(installation, isServed, { patienceMs, readAgain }) : [],
    ]);
    return checks.flat();
  } catch (error) {
    const mend = remedyFor(subject, database.holderPid);
    return [fault('database', (error as Error).message, mend), ...ovnChecks];
  } finally {
    live?.close();
    await within(patienceMs, database.close()).catch(() => {});
  }
}

function withoutOvn({ installation }: DatabaseFacts): Check {
  if (installation?.hosts.length) return ok('OVN', 'None is given; only agents enforce.');
  const finding = 'None is given and there are no hosts, so nothing is enforced.';
  return warning('OVN', finding, "Give this command the server's --ovn-nb and --ovn-sb.");
}

function remedyFor({ databaseUrl }: Subject, holderPid: number | undefined): string {
  if (holderPid) {
    return `Process ${holderPid} holds the embedded database's lock. Unless it is only busy, restart it.`;
  }
  return databaseUrl
    ? 'See that PostgreSQL is running, and that DATABASE_URL names it and a role that may read it.'
    : "Use the server's user and --data. If the folder is lost or damaged, restore a backup.";
}

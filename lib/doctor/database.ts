import type { DatabaseFacts } from '@/lib/db/facts';
import { pendingMigrations, readMigrations } from '@/lib/db/migrate';

import { type Check, fault, ok, warning } from './check';

/** The first with `gen_random_uuid` built in. */
const OLDEST_POSTGRESQL = 13;

export async function checkDatabase(
  facts: DatabaseFacts,
  { isEmbedded, holderPid }: { isEmbedded: boolean; holderPid?: number },
): Promise<Check[]> {
  return [
    checkEngine(facts.settings, isEmbedded),
    checkDurability(facts.settings),
    await checkMigrations(facts),
    checkServer(facts, holderPid),
  ];
}

function checkEngine(settings: DatabaseFacts['settings'], isEmbedded: boolean): Check {
  const { server_version: version = '', server_encoding: encoding } = settings;
  const engine = `${isEmbedded ? 'Embedded ' : ''}PostgreSQL ${version}`;
  const move = 'Move to one that is, with "portcullis backup" and "portcullis restore".';
  if (parseInt(version) < OLDEST_POSTGRESQL) {
    return fault('database', `${engine} is not version ${OLDEST_POSTGRESQL} or newer.`, move);
  }
  if (settings.transaction_read_only === 'on') {
    const mend = 'Point DATABASE_URL at the primary, and turn default_transaction_read_only off.';
    return fault('database', `${engine} takes no writes.`, mend);
  }
  if (encoding !== 'UTF8') {
    return warning('database', `The database is in ${encoding}, and not in UTF8.`, move);
  }
  return ok('database', `${engine} answers.`);
}

function checkDurability(settings: DatabaseFacts['settings']): Check {
  const off = ['fsync', 'synchronous_commit', 'full_page_writes'].filter(
    (name) => settings[name] === 'off',
  );
  if (off.length === 0) return ok('durability', 'A commit reaches the disk before it is reported.');
  // A file system that never tears a page, such as ZFS, can do without full_page_writes.
  return (off[0] === 'full_page_writes' ? warning : fault)(
    'durability',
    `With ${off.join(' and ')} off, a crash can lose changes that were reported as saved.`,
    'Turn that on in postgresql.conf, or wherever this database or role overrides it, and reload.',
  );
}

async function checkMigrations({ history }: DatabaseFacts): Promise<Check> {
  const migrations = await readMigrations();
  if (history.length === 0) {
    const mend = 'If it should hold data, check DATABASE_URL or restore a backup.';
    return warning('migrations', 'The database is empty: a start makes a new installation.', mend);
  }
  try {
    const pending = pendingMigrations(history, migrations).map(({ name }) => name);
    if (pending.length === 0) return ok('migrations', `All ${history.length} are applied.`);
    const mend = 'Take a backup, then start this version of the server, which applies them.';
    return warning('migrations', `Not applied yet: ${pending.join(', ')}.`, mend);
  } catch (error) {
    // Its first sentence is the cause, and the rest is the remedy.
    const [finding = '', ...mend] = (error as Error).message.split(/(?<=\.) /);
    return fault('migrations', finding, mend.join(' '));
  }
}

function checkServer(
  { isServed, silentServers }: DatabaseFacts,
  holderPid: number | undefined,
): Check {
  if (holderPid) return ok('server', `Process ${holderPid} holds the embedded database.`);
  if (silentServers > 0) {
    const finding = `Connected to the database, but silent: ${silentServers}.`;
    return warning(
      'server',
      finding,
      'Unless it is only busy, it is frozen or cut off: restart it.',
    );
  }
  if (isServed) return ok('server', 'Portcullis is connected to the database.');
  const finding = 'None is running on this database. The switches keep what they last received.';
  return warning('server', finding, 'Start it with "portcullis serve".');
}

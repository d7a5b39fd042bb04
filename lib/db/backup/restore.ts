import type pg from 'pg';

import {
  dropEverything,
  listSequences,
  listTables,
  PORTABLE_SETTINGS,
  quote,
  suspendChecks,
} from '../dump/catalogue';
import type { Header } from '../dump/format';
import { applyMigration, CREATE_HISTORY, type Migration, readMigrations } from '../migrate';
import { openPool, type PoolOptions } from '../pool';
import { claimAlone } from '../presence';
import { keepRevoked, readLatestAccess } from './access';
import { Loader } from './loader';
import { type BackupSummary, readBackup } from './read';

export interface Restored extends BackupSummary {
  /** The migrations that were applied after the rows were in. */
  migrated: string[];
  leftOut: string[];
  /** The access that stays revoked, a sentence each. Undefined if the backup's was taken as it is. */
  heldBack?: string[];
}

export interface RestoreOptions {
  replace: boolean;
  /** What to restore even though it was revoked since: the shares that the backup uses, or all access. */
  bringBack?: 'shares' | 'all';
}

/**
 * Makes the database what the backup holds, at the newest schema and less the access that was revoked
 * since, or else leaves it as it is.
 */
export async function restoreBackup(
  path: string,
  target: PoolOptions,
  { replace, bringBack }: RestoreOptions,
): Promise<Restored> {
  // Before the target is opened, which for the embedded database may mean created.
  const summary = await readBackup(path);
  const { before, after } = splitMigrations(path, summary, await readMigrations());

  const { pool, close } = await openPool({ ...target, isAuxiliary: true });
  let client: pg.PoolClient | undefined;
  try {
    client = await pool.connect();
    await client.query(`BEGIN; ${PORTABLE_SETTINGS}; SET LOCAL synchronous_commit = on`);
    await claim(client, replace);
    const latest =
      bringBack === 'all' ? undefined : await readLatestAccess(client, summary.installation);
    await (replace
      ? dropEverything(client)
      : client.query('DROP TABLE IF EXISTS _prisma_migrations'));
    await client.query(CREATE_HISTORY);
    for (const migration of before) await applyMigration(client, migration);
    const leftOut = await load(client, path, summary);
    for (const migration of after) await applyMigration(client, migration);
    const bringBackShares = bringBack === 'shares';
    const heldBack = latest && (await keepRevoked(client, latest, { bringBackShares }));
    // What an agent had confirmed when the backup was taken says nothing of its host today.
    await client.query('UPDATE agent_reports SET session = NULL, is_current = false');
    for (const { name } of await listTables(client)) await client.query(`ANALYZE ${quote(name)}`);
    await client.query('COMMIT');
    return { ...summary, leftOut, heldBack, migrated: after.map(({ name }) => name) };
  } finally {
    client?.release(true);
    await close();
  }
}

function splitMigrations(
  path: string,
  { migrations, portcullis }: Header,
  known: readonly Migration[],
): { before: Migration[]; after: Migration[] } {
  for (const { name, checksum } of migrations) {
    const ours = known.find((migration) => migration.name === name);
    if (ours?.checksum === checksum) continue;
    throw new Error(
      ours
        ? `${path} was taken with another text of the migration ${name}. Restore it with the Portcullis that wrote it (${portcullis}).`
        : `${path} is from a newer Portcullis (${portcullis}): this one lacks the migration ${name}. Upgrade, then restore.`,
    );
  }
  const taken = new Set(migrations.map(({ name }) => name));
  return {
    before: known.filter(({ name }) => taken.has(name)),
    after: known.filter(({ name }) => !taken.has(name)),
  };
}

async function claim(client: pg.ClientBase, replace: boolean): Promise<void> {
  if (!(await claimAlone(client))) {
    throw new Error('Portcullis is running on this database. Stop every server, then restore.');
  }
  const names = (await listTables(client)).map(({ name }) => name);
  if (names.length > 0 && !(names.includes('installation') && names.includes('securitygroups'))) {
    throw new Error(
      `The database holds tables that are not Portcullis's, such as ${names[0]}. Restore into a database of its own.`,
    );
  }
  if (names.length > 0 && !replace) {
    throw new Error('The database already holds an installation. Pass --replace to replace it.');
  }
}

async function load(client: pg.ClientBase, path: string, checked: Header): Promise<string[]> {
  const tables = await listTables(client);
  // Migrations put in rows of their own, such as a new installation's id.
  await client.query(`TRUNCATE ${tables.map(({ name }) => quote(name)).join()}`);
  const resumeChecks = await suspendChecks(client, tables);
  const loader = new Loader(client, tables, await listSequences(client));
  const { taken_at } = await readBackup(path, (entry) => loader.take(entry));
  if (taken_at !== checked.taken_at) throw new Error(`${path} was replaced while it was read.`);
  await loader.finish();
  await resumeChecks();
  return loader.leftOut;
}

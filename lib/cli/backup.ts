import path from 'node:path';

import { Command, Option } from 'commander';

import type { BackupSummary } from '@/lib/db/backup/read';
import { restoreBackup, type RestoreOptions } from '@/lib/db/backup/restore';
import { saveBackup } from '@/lib/db/backup/save';
import { type DatabaseLocation, ReadOnlyDatabase, ownsEmbedded } from '@/lib/db/read-only';

import { harmless } from './client/output';
import { dataOption } from './server-options';

const ENVIRONMENT_HELP = `
Environment:
  DATABASE_URL  a PostgreSQL server to use in place of the embedded database`;

const AS_IN_BACKUP =
  'Users, passwords, roles, credentials, tokens and shares are as in the backup. Revoke again what was revoked since.';

const say = (text: string): void => console.log(harmless(text));

export function backupCommand(): Command {
  return new Command('backup')
    .summary('save the whole database to a file')
    .description('Save one snapshot of the whole database. The server may be running.')
    .argument('<file>', 'where to save it; it holds secrets, and only you can read it')
    .addOption(dataOption())
    .addHelpText('after', ENVIRONMENT_HELP)
    .action(async (file: string, { data }: { data: string }) => {
      if (file === '-') throw new Error('A backup goes to a file, not to standard output.');
      const database = new ReadOnlyDatabase(locate(data));
      const summary = await saveBackup(file, database.backup()).finally(() => database.close());
      say(`Saved ${describe(summary)} to ${file}.`);
    });
}

export function restoreCommand(): Command {
  return new Command('restore')
    .summary('load a backup into the database')
    .description('Load a backup into an empty database, all or nothing. Stop the server first.')
    .argument('<file>', 'a file from "portcullis backup"')
    .option('--replace', 'replace what the database holds; revoked access stays revoked', false)
    .addOption(
      new Option(
        '--bring-back <what>',
        'though revoked since: the shares that the backup uses, or all access',
      ).choices(['shares', 'all']),
    )
    .addOption(dataOption())
    .addHelpText('after', ENVIRONMENT_HELP)
    .action(restore);
}

async function restore(file: string, options: RestoreOptions & { data: string }): Promise<void> {
  const location = locate(options.data);
  if (!location.databaseUrl) await ownsEmbedded(location.dataDir);
  // A failure that matters fails a query as well.
  const target = { ...location, onError: () => {} };
  const restored = await restoreBackup(file, target, options);
  const place = location.databaseUrl ? 'PostgreSQL' : location.dataDir;
  say(`Restored ${describe(restored)}, as of ${restored.taken_at}, into ${place}.`);
  if (restored.migrated.length > 0) say(`Then migrated it: ${restored.migrated.join(', ')}.`);
  for (const table of restored.leftOut) say(`Left out the table ${table}: it is not Portcullis's.`);
  for (const line of restored.heldBack ?? [AS_IN_BACKUP]) say(line);
  say('Switches that hold newer rules keep them until you decide. "portcullis doctor" names them.');
}

function locate(data: string): DatabaseLocation {
  return { dataDir: path.resolve(data), databaseUrl: process.env.DATABASE_URL || undefined };
}

function describe({ rows, tables, installation }: BackupSummary): string {
  return `${rows} rows in ${tables} tables of installation ${installation}`;
}

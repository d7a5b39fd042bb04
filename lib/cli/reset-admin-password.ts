import path from 'node:path';
import { existsSync } from 'node:fs';

import { Command } from 'commander';

import { resetAdminPassword } from '@/lib/identity';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import { startRuntime } from '@/lib/server/start-runtime';

import { dataOption } from './server-options';

export function resetAdminPasswordCommand(): Command {
  return new Command('reset-admin-password')
    .summary('get back in as admin')
    .description(
      'Give user admin PORTCULLIS_ADMIN_PASSWORD or a random password, and restore its access. ' +
        'Opens the database directly: with the embedded one, stop the server first.',
    )
    .addOption(dataOption())
    .action(reset);
}

async function reset({ data }: { data: string }): Promise<void> {
  const dataDir = path.resolve(data);
  const databaseUrl = process.env.DATABASE_URL || undefined;
  // Opening a mistyped folder would make a new database there, and report success.
  if (!databaseUrl && !existsSync(path.join(dataDir, 'postgres'))) {
    throw new Error(
      `There is no database in ${dataDir}. Give the server's --data or DATABASE_URL.`,
    );
  }
  // Nothing listens, and with no OVN settings nothing is enforced from here.
  const settings = { host: '', port: 0, limits: DEFAULT_LIMITS, logLevel: 'warn' };
  const runtime = await startRuntime({ ...settings, dataDir, databaseUrl });
  try {
    const given = process.env.PORTCULLIS_ADMIN_PASSWORD;
    const { generatedPassword } = await resetAdminPassword(runtime, given);
    console.log(
      `The password of admin is now ${generatedPassword ?? 'that in PORTCULLIS_ADMIN_PASSWORD'}`,
    );
    console.log(
      'Its sessions and tokens have ended. Check its application credentials under Account.',
    );
  } finally {
    await runtime.close();
  }
}

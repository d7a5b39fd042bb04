import path from 'node:path';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';

import { bootstrapAdmin } from '@/lib/identity/bootstrap';
import type { Lab } from '@/lib/lab';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import type { Settings } from '@/lib/model/settings';
import { dispatch } from '@/lib/server/dispatch';
import { listen } from '@/lib/server/http';
import { startRuntime } from '@/lib/server/start-runtime';

import { Client, PASSWORD } from './client';
import { startPostgres } from './postgres';
import { addEmbeddedDatabase } from './prepared';

export const DATABASES = ['embedded', 'postgresql'] as const;

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

export function ovnOf(lab: Lab) {
  return { northbound: lab.northbound, southbound: lab.southbound, tls: lab.tls, overwrite: false };
}

/**
 * Runs the real APIs and reconciler in this process, without the panel. Unless `databaseUrl` names
 * one, it makes a database of its own; PostgreSQL is the default because it starts sooner.
 */
export async function startTestServer({
  database = 'postgresql',
  ...overrides
}: Partial<Settings> & { database?: (typeof DATABASES)[number] } = {}) {
  const dataDir = await mkdtemp(path.join(tmpdir(), 'portcullis-test-'));
  const postgres =
    database === 'postgresql' && !overrides.databaseUrl ? await startPostgres() : undefined;
  const settings: Settings = {
    host: '127.0.0.1',
    port: 0,
    dataDir,
    databaseUrl: await postgres?.createMigratedDatabase(),
    limits: DEFAULT_LIMITS,
    logLevel: process.env.TEST_LOG_LEVEL ?? 'error',
    ...overrides,
  };
  if (!settings.databaseUrl) await addEmbeddedDatabase(settings.dataDir);
  const http = await listen(settings);
  const runtime = await startRuntime(settings);
  await bootstrapAdmin(runtime, PASSWORD);
  http.serve(dispatch(runtime, async (_, response) => void response.writeHead(404).end()));

  return {
    url: http.url,
    runtime,
    anonymous: new Client(http.url),
    admin: await Client.signIn(http.url, 'admin', 'admin'),
    async stop() {
      await http.close();
      await runtime.close();
      await postgres?.stop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

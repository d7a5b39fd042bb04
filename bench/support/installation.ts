import path from 'node:path';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';

import { startPostgres } from '@/e2e/support/postgres';
import type { Actor } from '@/lib/auth/permissions';
import { createProject } from '@/lib/identity/projects';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import type { Settings } from '@/lib/model/settings';
import { QUOTA_RESOURCES, UNLIMITED, updateQuota } from '@/lib/resources/common/quotas';
import type { Runtime } from '@/lib/runtime';
import { startRuntime } from '@/lib/server/start-runtime';

const OPERATOR: Actor = {
  userId: 'bench',
  userName: 'bench',
  projectId: '',
  projectName: '',
  role: 'admin',
};

/** Runs `work` against the real services on a fresh PostgreSQL, and removes it all afterwards. */
export async function withRuntime<T>(
  work: (runtime: Runtime) => Promise<T>,
  overrides: Partial<Settings> = {},
): Promise<T> {
  const postgres = await startPostgres();
  const dataDir = await mkdtemp(path.join(tmpdir(), 'portcullis-bench-'));
  try {
    const runtime = await startRuntime({
      host: '127.0.0.1',
      port: 0,
      dataDir,
      databaseUrl: await postgres.createDatabase(),
      limits: DEFAULT_LIMITS,
      logLevel: 'error',
      ...overrides,
    });
    return await work(runtime).finally(runtime.close);
  } finally {
    await postgres.stop();
    await rm(dataDir, { recursive: true, force: true });
  }
}

/** Makes a project without quotas, and gives a member of it. */
export function addProject(runtime: Runtime, name: string): Promise<Actor> {
  return runtime.write(OPERATOR, async (write) => {
    const { id } = await createProject(write, { name });
    const unlimited = QUOTA_RESOURCES.map((resource) => [resource, UNLIMITED]);
    await updateQuota(write, id, Object.fromEntries(unlimited));
    return { ...OPERATOR, projectId: id, projectName: name, role: 'member' };
  });
}

// Writes the folder `release` from a released Portcullis: see release.config.ts.
// The passwords, tokens and keys in those files open nothing but this test's installation.
import { execFile } from 'node:child_process';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { test } from 'vitest';

import { startLab } from '@/lib/lab';

import { spawnCli, startCli } from '../support/cli';
import { findPostgresBinaries, startPostgres } from '../support/postgres';
import { readReplies } from './replies';
import { releasePrefix, runRelease } from './run-release';
import { HOST } from './site';
import { readBridges, readNorthbound } from './switches';

const OUT = join(import.meta.dirname, 'release');

type Release = Awaited<ReturnType<typeof runRelease>>;

const save = (name: string, value: unknown) =>
  writeFile(join(OUT, name), `${JSON.stringify(value, null, 1)}\n`);

async function pathsToRead({ admin, member, borrower, ids }: Release) {
  const { entries } = await admin.ok('GET', '/api/v1/activity');
  const neutron = 'port-groups address-groups security-groups networks subnets ports rbac-policies';
  return {
    admin: [
      ...neutron.split(' ').map((name) => `/v2.0/${name}`),
      ...['users', 'projects'].map((name) => `/v3/${name}`),
      ...['guardrails', 'adoptions', 'hosts'].map((name) => `/api/v1/${name}`),
      `/v2.0/quotas/${borrower.projectId}`,
      `/api/v1/hosts/${HOST}/port-security/absent`,
      `/api/v1/activity/${entries[0].id}`,
    ],
    'shop-member': [
      `/v3/users/${member.account.userId}/application_credentials`,
      `/api/v1/interfaces/${ids.app}/instance`,
    ],
    'staging-member': [
      '/api/v1/clusters',
      '/api/v1/clusters/prod-1/balancers',
      '/v2.0/port-groups',
    ],
  };
}

async function dump(databaseUrl: string) {
  const flags = ['--no-owner', '--no-privileges', '--inserts', '--rows-per-insert=500'];
  const program = join(findPostgresBinaries()!, 'pg_dump');
  const { stdout } = await promisify(execFile)(program, [...flags, databaseUrl], {
    maxBuffer: 1e8,
  });
  // Comments, and the commands that only psql knows.
  return stdout.replace(/^(--.*|\\(un)?restrict .*|)\n/gm, '');
}

test('what the release writes is recorded', async () => {
  const prefix = releasePrefix();
  const [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  try {
    const [dataDir, stateDir] = [join(lab.dir, 'data'), join(lab.dir, 'agent')];
    await (await startCli(['serve', '--data', dataDir], {}, prefix)).stop();
    const databaseUrl = await postgres.createDatabase();
    const release = await runRelease({ lab, dataDir, stateDir, databaseUrl }, prefix);
    const { server, agent, ids, enforced, policy, hostToken, credential } = release;
    try {
      await rm(OUT, { recursive: true, force: true });
      await mkdir(join(OUT, 'agent'), { recursive: true });
      await save('replies.json', await readReplies(server.url, await pathsToRead(release)));
    } finally {
      await Promise.all([agent.stop(), server.stop()]);
    }
    const env = { DATABASE_URL: databaseUrl };
    const saved = await spawnCli(['backup', join(OUT, 'portcullis.backup')], env, prefix).exited;
    if (saved.code !== 0) throw new Error(saved.output);
    await writeFile(join(OUT, 'database.sql'), await dump(databaseUrl));
    for (const name of ['state.json', 'enrolment.json']) {
      await cp(join(stateDir, name), join(OUT, 'agent', name));
    }
    await save('northbound.json', await readNorthbound(lab));
    await save('bridges.json', await readBridges(lab));
    await save('facts.json', {
      ids,
      enforced,
      policy,
      hostToken,
      credential: { id: credential.id, secret: credential.secret },
      embeddedVersion: (await readFile(join(dataDir, 'postgres/PG_VERSION'), 'utf8')).trim(),
    });
  } finally {
    await Promise.all([lab.stop(), postgres.stop()]);
  }
});

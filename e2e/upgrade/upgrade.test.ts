import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test } from 'vitest';

import { openPool } from '@/lib/db/pool';
import { startLab } from '@/lib/lab';

import { keystone } from '../identity/keystone';
import { spawnCli } from '../support/cli';
import { Client } from '../support/client';
import { eventually } from '../support/hosts';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { expectChangesEnforced, untilTakenOver } from './checks';
import { pathsOf, readReplies } from './replies';
import { type Installation, runAgent, serve } from './run-release';
import { addBridges, plugGuests } from './site';
import { writeBridges, writeNorthbound } from './switches';
import { watchPaths } from './watch';

// The folder `release` holds what a released server and agent wrote: see record.ts. Here it is put
// back under running guests, and this checkout's server and agent take over.

const recorded = (name: string) => join(import.meta.dirname, 'release', name);
const readJson = async (name: string) => JSON.parse(await readFile(recorded(name), 'utf8'));

const [facts, replies] = [await readJson('facts.json'), await readJson('replies.json')];

let postgres: Postgres;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

/** Runs no migration: the tables are as the release left them. */
async function loadDump({ databaseUrl, dataDir }: Installation) {
  const { pool, close } = await openPool({ databaseUrl, dataDir, onError: () => {} });
  try {
    await pool.query(await readFile(recorded('database.sql'), 'utf8'));
  } finally {
    await close();
  }
  if (databaseUrl) return;
  const version = await readFile(join(dataDir, 'postgres/PG_VERSION'), 'utf8');
  expect(version.trim(), "another major version cannot open the release's folder").toBe(
    facts.embeddedVersion,
  );
}

async function restoreBackup({ databaseUrl, dataDir }: Installation) {
  const args = ['restore', recorded('portcullis.backup'), '--data', dataDir];
  expect(await spawnCli(args, { DATABASE_URL: databaseUrl }).exited).toMatchObject({ code: 0 });
}

test.each([
  { what: 'data', database: 'embedded', load: loadDump, first: 'server' },
  { what: 'data', database: 'postgresql', load: loadDump, first: 'agent' },
  { what: 'backup', database: 'embedded', load: restoreBackup, first: 'agent' },
  { what: 'backup', database: 'postgresql', load: restoreBackup, first: 'server' },
])(
  "the release's $what upgrades on $database, $first first, with no packet misjudged",
  async (way) => {
    const lab = await startLab();
    onTestFinished(() => lab.stop());
    const installation = {
      lab,
      dataDir: join(lab.dir, 'data'),
      stateDir: join(lab.dir, 'agent'),
      databaseUrl: way.database === 'postgresql' ? await postgres.createDatabase() : undefined,
    };
    const [guests] = await Promise.all([restoreSwitches(installation), way.load(installation)]);

    const watch = await watchPaths(guests, lab.dir);
    if (way.first === 'agent') {
      const args = ['agent', '--local', '--once', '--state', installation.stateDir];
      expect(await spawnCli(args, { OVS_RUNDIR: lab.dir }).exited).toMatchObject({ code: 0 });
    }
    const server = await serve(installation);
    onTestFinished(async () => void (await server.stop()));
    const agent = runAgent(installation, server.url, facts.hostToken);
    onTestFinished(async () => void (await agent.stop()));
    onTestFailed(() => console.error(agent.output()));
    const admin = await Client.signIn(server.url, 'admin', 'admin');
    await untilTakenOver({ lab, guests, facts }, admin);
    const shown = await readReplies(server.url, pathsOf(replies));
    const { faults, fewestRounds } = await watch.stop();

    expect(faults).toEqual([]);
    expect(fewestRounds).toBeGreaterThan(2);
    expect(shown, 'later versions may add fields').toMatchObject(replies);
    const issued = await keystone(server.url).issue('application_credential', facts.credential);
    expect(issued.status).toBe(201);
    await expectChangesEnforced({ lab, guests, facts }, admin);
  },
);

test('the watch tells of a packet that passes, and of one that is lost', async () => {
  const lab = await startLab();
  onTestFinished(() => lab.stop());
  const guests = await restoreSwitches({ lab, stateDir: join(lab.dir, 'agent') });
  const watch = await watchPaths(guests, lab.dir);
  const add = (match: string, action: string) => [
    '--',
    'acl-add',
    'office',
    'to-lport',
    '3000',
    match,
    action,
  ];
  await lab.nbctl('--wait=hv', ...add('udp.dst == 22', 'allow'), ...add('udp.dst == 443', 'drop'));
  // The switch has the change once a probe of ours meets it.
  await eventually(async () =>
    expect(await portsReached(guests.desk, '10.7.0.11', [443], { protocol: 'udp' })).toEqual([]),
  );
  expect((await watch.stop()).faults.sort()).toEqual([
    'lost: desk to wiki (10.7.0.11) on udp 443',
    'passed: desk to wiki (10.7.0.11) on udp 22',
  ]);
});

async function restoreSwitches({ lab, stateDir }: Pick<Installation, 'lab' | 'stateDir'>) {
  await cp(recorded('agent'), stateDir, { recursive: true });
  await Promise.all([addBridges(lab), writeNorthbound(lab, await readJson('northbound.json'))]);
  const guests = await plugGuests(lab, facts.ids);
  await writeBridges(lab, await readJson('bridges.json'));
  const count = (await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg')).trim();
  expect(Number(count), 'the release counted in microseconds').toBeGreaterThan(1e15);
  await lab.nbctl('wait-until', 'NB_Global', '.', `hv_cfg=${count}`);
  return guests;
}

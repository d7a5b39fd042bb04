import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { times } from '@/bench/support/seed';
import { ReadOnlyDatabase } from '@/lib/db/read-only';

import { importFile, sheet, tryApply } from '../import/support';
import { outcome, range } from '../support/client';
import { holdWrites } from '../support/hold-writes';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;

beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());

/** Two short lists, which spell out 2,500 rules. */
const PORTS = times(50, (at) => 1000 + 2 * at).join();
const PREFIXES = times(50, (at) => `10.0.${2 * at}.0/24`).join();

/** Notes each thread that starts from now on, and whether it has ended. */
function watchThreads() {
  const threads: string[] = [];
  const note = (worker: NodeJS.EventEmitter) => {
    const at = threads.push('running') - 1;
    worker.once('exit', () => (threads[at] = 'ended'));
  };
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  return threads;
}

test('another project reads and writes while an import is open, with writes queued behind it', async () => {
  const [importer, other] = [await server.admin.addAccount(), await server.admin.addAccount()];
  const { waiting, release } = await holdWrites(server, importer);
  const threads = watchThreads();

  const imported = importFile(importer, sheet(`web,ingress,tcp,"${PORTS}","${PREFIXES}"`));
  await expect.poll(waiting, { timeout: 120_000 }).toBe(1);
  // More than the pool has connections.
  const queued = times(30, () => importer.tryCreate('address_group'));
  await expect.poll(waiting).toBeGreaterThan(1);

  const { id } = await other.create('security_group');
  const rule = await other.addRule(id, range(22));
  expect(await other.show('security_group_rule', rule.id)).toEqual(rule);
  expect(await other.status('security_group', id)).toMatchObject({ state: 'no_switch' });
  expect(await importer.list('security_group', 'name=web')).toEqual([]);
  expect(threads).toEqual(['running']);

  await release();
  const { groups } = await imported;
  expect((await importer.show('security_group', groups[0].id)).security_group_rules).toHaveLength(
    2500,
  );
  expect(new Set((await Promise.all(queued)).map(outcome))).toEqual(new Set(['201']));
  await expect.poll(() => threads).toEqual(['ended']);
});

test("a small apply starts no thread, and a large one's refusal arrives whole", async () => {
  const member = await server.admin.addAccount();
  await server.admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, {
    quota: { security_group_rule: 100 },
  });
  const threads = watchThreads();
  const manifest = (ports: string) => `{apiVersion: portcullis/v1, kind: SecurityGroup,
    metadata: {name: web}, spec: {ingress: [{protocol: tcp, ports: [${ports}], cidr: [${PREFIXES}]}]}}`;

  expect(outcome(await tryApply(member, manifest('22')))).toBe('200');
  expect(threads).toEqual([]);
  expect(outcome(await tryApply(member, manifest(PORTS)))).toBe('409 OverQuota');
  expect(threads).toHaveLength(1);
  expect(await member.list('security_group_rule', 'protocol=tcp')).toHaveLength(50);
});

test('a large import does not wait for a backup', async () => {
  const readOnly = new ReadOnlyDatabase(server.runtime.settings);
  const backup = readOnly.backup();
  onTestFinished(() => backup.return(undefined).then(() => readOnly.close()));
  await backup.next();
  const threads = watchThreads();

  const file = sheet(`web,ingress,tcp,"${PORTS}","${PREFIXES}"`);
  const { rules } = await importFile(await server.admin.addAccount(), file, 'dry_run=true');
  expect([rules.create, threads.length]).toEqual([2500, 1]);
});

test('on the embedded database too, a large job has a thread, and a refused one leaves nothing', async () => {
  const embedded = await startTestServer({ database: 'embedded' });
  onTestFinished(embedded.stop);
  const member = await embedded.admin.addAccount();
  const threads = watchThreads();
  const manifest = (
    name: string,
    more = '',
  ) => `{apiVersion: portcullis/v1, kind: SecurityGroup, metadata: {name: ${name}},
    spec: {ingress: [{protocol: tcp, ports: [${PORTS}], cidr: [${PREFIXES}]}${more}]}}`;

  const [applied, other] = await Promise.all([
    tryApply(member, manifest('web')),
    embedded.admin.tryCreate('network'),
  ]);
  expect([applied, other].map(outcome)).toEqual(['200', '201']);
  expect(threads).toHaveLength(1);
  const refused = await tryApply(member, manifest('db', ', {protocol: tcp, portGroup: missing}'));
  expect(outcome(refused)).toBe('400 InvalidInput');
  expect(await member.list('security_group', 'name=db')).toEqual([]);
  expect(await member.list('security_group_rule', 'protocol=tcp')).toHaveLength(2500);
});

test('a manifest that spells out more rules than the quota is refused before it is all read', async () => {
  const member = await server.admin.addAccount();
  const [ports, prefixes] = [
    times(330, (at) => 1000 + 2 * at),
    times(300, (at) => `10.${at >> 7}.${2 * (at & 127)}.0/24`),
  ];
  const reply = await tryApply(
    member,
    `{apiVersion: portcullis/v1, kind: SecurityGroup, metadata: {name: web},
      spec: {ingress: [{protocol: tcp, ports: [${ports}], cidr: [${prefixes}]}]}}`,
  );
  expect(outcome(reply)).toBe('409 OverQuota');
  expect(reply.body.NeutronError.message).toContain('this needs more than 10000');
});

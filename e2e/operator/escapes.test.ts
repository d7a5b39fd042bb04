// The roundabout ways in which a member could weaken a policy, or make it cost the others too much.
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

import { DEFAULT_LIMITS } from '@/lib/model/limits';

import { addCluster, messageOf } from '../balancers/fixture';
import { type Client, type Json, outcome, range } from '../support/client';
import { app } from '../support/kubernetes';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  pass,
  POLICIES,
  policyBody,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

const DENIED = '403 PolicyNotAuthorized';
const MONITORING = allow({ protocol: 'tcp', ...range(9100), remote_ip_prefix: '10.0.0.9/32' });
const denies = (count: number) =>
  Array.from({ length: count }, (_, n) => deny({ protocol: 'udp', ...range(n + 1) }));

const limits = { ...DEFAULT_LIMITS };
let server: TestServer;
let admin: Client, member: Client;
let network: Json;

const addGroup = (name: string) => member.create('security_group', { name });
const tryPort = (groups: Json[], more = {}) =>
  member.tryCreate('port', {
    network_id: network.id,
    security_groups: groups.map(({ id }) => id),
    ...more,
  });

beforeAll(async () => {
  server = await startTestServer({ limits });
  admin = server.admin;
  member = await admin.addAccount();
  network = await member.createNetwork('10.0.0.0/24');
});
afterEach(() => deletePolicies(admin));
afterAll(() => server?.stop());

test('joining a group whose policy denies does not shut out what a later one allows', async () => {
  const sealed = await addGroup('sealed');
  await addPolicy(admin, [deny()], { security_group: 'sealed' });
  expect(outcome(await tryPort([sealed]))).toBe('201');
  await addPolicy(admin, [MONITORING]);
  expect(outcome(await tryPort([sealed]))).toBe(DENIED);
});

test("an address in a denied group is refused where it would bind others, or overrule an operator's allow", async () => {
  const distrusted = await addGroup('distrusted');
  const take = async (ip_address: string) =>
    outcome(await tryPort([distrusted], { fixed_ips: [{ ip_address }] }));
  const policy = await addPolicy(admin, [deny({ remote_group_id: distrusted.id })]);
  expect(await take('10.0.0.9')).toBe(DENIED);
  await changePolicy(admin, policy, { project_id: member.projectId });
  expect(await take('10.0.0.99')).toBe('201');
  await addPolicy(admin, [MONITORING]);
  expect(await take('10.0.0.9')).toBe(DENIED);
});

test("a cluster cannot empty a policy's group and delete it in one write", async () => {
  const { apply, tryApply, balancers, member: owner } = await addCluster(admin);
  await apply(app('web', 31223));
  const [{ interface_id }] = await balancers();
  const groups = await owner.list('security_group');
  const { security_groups } = await owner.show('port', interface_id);
  const own = groups.find(({ id, name }) => security_groups.includes(id) && /shop-web/.test(name));
  await addPolicy(admin, [deny()], { security_group: own!.name });
  expect(messageOf(await tryApply(app('web', 31223, { 'security-groups': 'nodes' })))).toMatch(
    /only an operator can take it out/,
  );
});

test('a rule expires although a limit was lowered below what is stored', async () => {
  const expires_at = new Date(Date.now() + 1500).toISOString();
  const { id, rules } = await addPolicy(admin, [allow({ expires_at }), ...denies(2)]);
  limits.operatorRules = 1;
  onTestFinished(() => void Object.assign(limits, DEFAULT_LIMITS));
  await expect
    .poll(async () => (await admin.ok('GET', `${POLICIES}/${id}`)).operator_policy.rules)
    .toEqual(rules.slice(1));
});

test('combinations of groups cannot multiply the ACLs without bound', async () => {
  const groups: Json[] = [];
  for (const name of ['a', 'b', 'c', 'd', 'e']) {
    groups.push(await addGroup(name));
    await addPolicy(admin, [pass({ protocol: 'tcp' })], { security_group: name });
  }
  await addPolicy(admin, denies(750));
  const outcomes: string[] = [];
  for (const group of [...groups, groups[0]]) outcomes.push(outcome(await tryPort([group])));
  expect(outcomes.map((each) => each.slice(4))).toEqual([
    ...['', '', ''],
    ...['LimitExceeded', 'LimitExceeded'],
    '',
  ]);
});

test('policies that would take too many ACLs are refused, and fit in another order', async () => {
  const passes = Array.from({ length: 50 }, (_, n) =>
    pass({ protocol: 'tcp', ...range(n + 1), remote_ip_prefix: `10.${n}.0.0/16` }),
  );
  const wide = Array.from({ length: 1000 }, (_, n) =>
    deny({ protocol: 'tcp', port_range_min: 1, port_range_max: 100 + n }),
  );
  const post = (rules: object[]) => admin.call('POST', POLICIES, policyBody(rules));
  expect(messageOf(await post([...passes, ...wide]))).toMatch(/more than 50000 ACLs/);
  expect(outcome(await post([...wide, ...passes]))).toBe('201');
});

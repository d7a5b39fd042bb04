import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';

import { apply } from '../import/support';
import { type Client, type Json, outcome, range } from '../support/client';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  POLICIES,
  quarantinePath,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let admin: Client, member: Client, other: Client;
let port: Json;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
  [member, other] = [await admin.addAccount(), await admin.addAccount()];
  const network = await member.createNetwork('10.0.0.0/24');
  port = await member.create('port', { network_id: network.id, name: 'web-1' });
});
afterEach(() => deletePolicies(admin));
afterAll(() => server?.stop());

const latest = async (client = admin): Promise<Json> =>
  (await client.ok('GET', '/api/v1/activity?limit=1')).entries[0];
const undo = ({ id }: Json, client = admin) => client.call('POST', `/api/v1/activity/${id}/undo`);
const stored = async (): Promise<Json[]> => (await admin.ok('GET', POLICIES)).operator_policies;
const ports = async () => (await stored())[0].rules.map((rule: Json) => rule.port_range_min);
const tcp = (number: number) => ({
  protocol: 'tcp',
  ...range(number),
  remote_ip_prefix: '10.0.0.0/8',
});

test("a policy's entries tell it rule by rule, and are undone one after the other", async () => {
  const policy = await addPolicy(
    admin,
    [1, 2, 3, 4].map((each) => deny(tcp(each))),
    { name: 'base' },
  );
  const created = await latest();
  expect(created.changes[0].fields).toContainEqual({
    field: 'project',
    before: null,
    after: 'every project',
  });
  const [one, two, three] = policy.rules;
  await changePolicy(admin, policy, { rules: [three, one, two, allow(tcp(5))] });
  const edited = await latest();
  expect(edited.changes[0]).toMatchObject({
    text: 'Changed the rules of operator policy base',
    fields: [
      { field: 'rule 4', before: 'Deny TCP 4 from 10.0.0.0/8', after: null },
      { field: 'rule 3, moved to 1', after: 'Deny TCP 3 from 10.0.0.0/8' },
      { field: 'rule 4', before: null, after: 'Allow TCP 5 from 10.0.0.0/8' },
    ],
  });
  expect((await undo(created)).body.NeutronError.message).toContain(
    'has changed since (its rules)',
  );
  await undo(edited);
  expect(await ports()).toEqual([1, 2, 3, 4]);
  await undo(created);
  expect(await stored()).toEqual([]);
  await undo(await latest());
  expect(await ports()).toEqual([1, 2, 3, 4]);
});

test('a new order is undone as a whole', async () => {
  const ids = [(await addPolicy(admin, [])).id, (await addPolicy(admin, [])).id];
  await admin.ok('POST', `${POLICIES}/reorder`, { ids: ids.toReversed() });
  const entry = await latest();
  expect(entry.changes[0].text).toMatch(/^Changed the priority of operator policy/);
  await undo(entry);
  expect((await stored()).map(({ id }) => id)).toEqual(ids);
});

test('a policy that was pruned with its list comes back naming the restored one', async () => {
  const head = (kind: string) => `apiVersion: portcullis/v1, kind: ${kind}, metadata: {name: feed}`;
  const rule = '{action: deny, protocol: any, addressGroup: feed, family: IPv4}';
  const options = { set: 'edge', prune: true };
  await apply(
    admin,
    `[{${head('AddressGroup')}, spec: {addresses: [192.0.2.0/24]}}, {${head('OperatorPolicy')}, spec: {priority: 1, project: '*', ingress: [${rule}]}}]`,
    options,
  );
  await apply(admin, `{${head('PortGroup')}, spec: {ports: [1]}}`, options);
  expect((await undo(await latest())).body.NeutronError).toBeUndefined();
  const [list] = await admin.list('address_group', 'name=feed');
  expect((await stored())[0].rules).toMatchObject([{ remote_address_group_id: list.id }]);
});

test('an expiry names its rule, and is not undone', async () => {
  const expires_at = new Date(Date.now() + 3000).toISOString();
  await addPolicy(admin, [deny(tcp(1)), deny({ ...tcp(2), expires_at })], { name: 'brief' });
  await vi.waitFor(async () => expect(await ports()).toEqual([1]), {
    timeout: 20_000,
    interval: 200,
  });
  const entry = await latest();
  expect(entry.changes[0]).toMatchObject({
    text: 'Removed an expired rule from operator policy brief',
    fields: [{ before: `Deny TCP 2 from 10.0.0.0/8, until ${expires_at}` }],
  });
  expect((await undo(entry)).body.NeutronError.message).toContain('would already have expired');
});

test('members learn that a policy altered their traffic, and nothing of one for others', async () => {
  const unaware = await latest(other);
  await addPolicy(admin, [deny({ direction: 'egress' })], { project_id: member.projectId });
  const entry = await latest(member);
  expect(entry).toMatchObject({ by_operator_policy: true, user: null, changes: [] });
  expect(entry.impact.effective).toBe(true);
  expect(outcome(await undo(entry, member))).toBe('403 PolicyNotAuthorized');
  expect(await latest(other)).toEqual(unaware);
  expect((await other.call('GET', `/api/v1/activity/${entry.id}`)).status).toBe(404);
  await deletePolicies(admin);
  await addPolicy(admin, [deny({ direction: 'egress' })]);
  expect(await latest(member)).toMatchObject({ by_operator_policy: true, changes: [] });
});

test("a block list's new entry is an operator's change to those whom it binds", async () => {
  await deletePolicies(admin);
  const list = await admin.create('address_group', { addresses: ['192.0.2.0/24'] });
  await addPolicy(admin, [deny({ direction: 'egress', remote_address_group_id: list.id })]);
  const earlier = await latest(member);
  await admin.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
    addresses: ['198.51.100.0/24'],
  });
  const entry = await latest(member);
  expect(entry.id).not.toBe(earlier.id);
  expect(entry).toMatchObject({ by_operator_policy: true, user: null, changes: [] });
});

test('members read a quarantine and its reason, and only an operator undoes it or its lifting', async () => {
  const held = async () => (await member.show('port', port.id)).quarantine;
  await admin.ok('PUT', quarantinePath(port.id), { reason: 'It scans', allow: '10.9.0.7' });
  const put = await latest(member);
  expect(put.changes[0]).toMatchObject({
    text: 'Quarantined interface web-1',
    fields: [
      { field: 'reason', after: 'It scans' },
      { field: 'still reachable from', after: '10.9.0.7/32' },
    ],
  });
  await admin.update('port', port.id, { description: 'Seized' });
  const relabelled = await latest();
  await admin.ok('DELETE', quarantinePath(port.id));
  const lifted = await latest(member);
  expect(lifted.changes[0].text).toBe('Lifted the quarantine of interface web-1');
  for (const entry of [put, lifted])
    expect(outcome(await undo(entry, member))).toBe('403 PolicyNotAuthorized');

  expect((await undo(relabelled)).body.NeutronError).toBeUndefined();
  expect(await held()).toBeUndefined();
  await undo(lifted);
  expect(await held()).toMatchObject({ reason: 'It scans', allow: ['10.9.0.7/32'] });
  await undo(put);
  expect(await held()).toBeUndefined();
});

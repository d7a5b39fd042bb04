import { isDeepStrictEqual } from 'node:util';

import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';

import { listActivity } from '@/lib/activity/read';
import { undoEntry } from '@/lib/activity/undo/undo';
import { loadPolicy } from '@/lib/analysis/visible-policy';
import { isServiceError } from '@/lib/model/errors';
import { admittedTraffic } from '@/lib/policy/evaluator';
import * as addressGroups from '@/lib/resources/address-groups/write';
import { updateInterface } from '@/lib/resources/interfaces/write';
import { updateNetwork } from '@/lib/resources/networks/write';
import * as portGroups from '@/lib/resources/port-groups/write';
import { deleteRule, updateRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';
import { createSecurityGroup, deleteSecurityGroup } from '@/lib/resources/security-groups/write';

import { ingress, range } from '../support/client';
import { startTestServer } from '../support/server';

const WRITES = 70;
const RANGES = [range(80), range([70, 90]), range(443)];
const PREFIXES = ['10.0.0.0/28', '192.0.2.0/24', '0.0.0.0/1'];

/** Makes the write that a list of numbers stands for. */
async function step(write, [kind, ...choices]: number[]) {
  const { db } = write;
  const choose = (items) => items[choices.pop()! % items.length];
  const any = async (table) => ({
    id: choose(await table.findMany({ orderBy: { created_at: 'asc' } }))?.id ?? '',
  });
  const [group, portGroup] = [await any(db.securityGroup), await any(db.portGroup)];
  const addresses = await any(db.addressGroup);
  const meaning = {
    port_group_id: null,
    remote_group_id: null,
    remote_address_group_id: null,
    remote_ip_prefix: null,
    ...choose([
      ...RANGES,
      { port_range_min: null, port_range_max: null, port_group_id: portGroup.id },
    ]),
    ...choose([
      { remote_ip_prefix: choose(PREFIXES) },
      { remote_group_id: (await any(db.securityGroup)).id },
      { remote_address_group_id: addresses.id },
    ]),
  };
  const settings = choose([
    { security_groups: [group.id], port_security_enabled: true },
    { security_groups: [], port_security_enabled: false, allowed_address_pairs: [] },
    { allowed_address_pairs: [{ ip_address: '10.9.0.0/24' }] },
    { fixed_ips: [{ ip_address: `10.0.0.${choose([20, 21, 22])}` }] },
  ]);
  const addRule = () => createRule(write, ingress(group.id, meaning));
  const editInterface = async () => updateInterface(write, await any(db.interface), settings);
  const [ports, entries] = [{ ports: [choose(RANGES)] }, { addresses: [choose(PREFIXES)] }];
  const steps = [
    ...[addRule, addRule, addRule, editInterface, editInterface],
    async () => updateRule(write, await any(db.rule), meaning),
    async () => deleteRule(write, await any(db.rule)),
    () => createSecurityGroup(write, { name: crypto.randomUUID() }),
    () => deleteSecurityGroup(write, group),
    () => choose([portGroups.addPorts, portGroups.removePorts])(write, portGroup, ports),
    () =>
      choose([addressGroups.addAddresses, addressGroups.removeAddresses])(
        write,
        addresses,
        entries,
      ),
    async () =>
      updateNetwork(write, await any(db.network), { admin_state_up: choose([true, false]) }),
  ];
  await steps[kind % steps.length]();
}

/** What each group and interface admits. Groups go by name, as a restored one has a new id. */
async function coverage(read) {
  const policy = await loadPolicy(read, {});
  const admitted = (groupIds: string[], portSecurity: boolean) =>
    (['ingress', 'egress'] as const).map((direction) => {
      const rules = policy.rules.filter(({ groupId }) => groupIds.includes(groupId));
      return admittedTraffic({ ...policy, rules, portSecurity }, direction);
    });
  const groups = await read.db.securityGroup.findMany();
  const ports = await read.db.interface.findMany({ include: { memberships: true, network: true } });
  return Object.fromEntries([
    ...groups.map(({ id, name }) => [name, admitted([id], true)]),
    ...ports.map(({ id, memberships, port_security_enabled, network }) => {
      const groupIds = memberships.map((each) => each.security_group_id);
      return [id, network.admin_state_up && admitted(groupIds, port_security_enabled)];
    }),
  ]);
}

test('a write and then its undo leave coverage as it was', async () => {
  const { admin, runtime, stop } = await startTestServer();
  onTestFinished(stop);
  const actor = { ...admin.account, role: 'member' as const };
  const { id: network_id } = await admin.createNetwork('10.0.0.0/24');
  for (const name of 'abc') await admin.create('security_group', { name });
  for (const name of 'ab') await admin.create('port', { network_id, name });
  await admin.create('port_group', { ports: [RANGES[0]] });
  await admin.create('address_group', { addresses: [PREFIXES[0]] });

  async function undoLatest() {
    const { entries } = await runtime.read(actor, (read) => listActivity(read, { limit: 1 }));
    const undoes = entries[0].id;
    await runtime.write(actor, (write) => undoEntry(write, undoes), { undoes });
    return runtime.read(actor, coverage);
  }

  const numbers = fc.array(fc.noBias(fc.nat(5039)), { minLength: 14, maxLength: 14 });
  let before = await runtime.read(actor, coverage);
  let undone = 0;
  for (const steps of fc.sample(fc.array(numbers, { minLength: 1, maxLength: 2 }), WRITES)) {
    const refusal = await runtime
      .write(actor, async (write) => {
        for (const each of steps) await step(write, each);
      })
      .catch((error) => (isServiceError(error) ? error : Promise.reject(error)));
    const after = await runtime.read(actor, coverage);
    if (refusal || isDeepStrictEqual(after, before)) continue;

    expect(await undoLatest()).toEqual(before);
    // Undoing the undo lets the policy grow, and is a test of its own.
    expect(await undoLatest()).toEqual(after);
    before = after;
    undone++;
  }
  expect(undone).toBeGreaterThan(WRITES / 3);
});

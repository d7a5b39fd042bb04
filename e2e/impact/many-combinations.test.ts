import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { addAddresses, removeAddresses } from '@/lib/services/address-groups/write';
import { isServiceError } from '@/lib/services/errors';
import { previewMaps } from '@/lib/services/impact/preview-maps';
import { FEW_GROUPS } from '@/lib/services/impact/rule-rows';
import { createInterface, deleteInterface, updateInterface } from '@/lib/services/interfaces/write';
import { deleteRule, updateRule } from '@/lib/services/rules/change';
import { createRule } from '@/lib/services/rules/create';
import { updateSecurityGroup } from '@/lib/services/security-groups/write';

import { type Client, ingress, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

const GROUPS = FEW_GROUPS + 5;
const RULES_PER_GROUP = 8;
const WRITES = 50;

const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();

const prefix = fc.constantFrom(
  ...['10.0.0.0/27', '10.0.0.16/28', '10.0.0.9/32', '10.0.0.77/24', '192.0.2.0/24', '0.0.0.0/0'],
  ...['fd00::/123', 'fd00::10/124', '2001:db8::/64', '::/0'],
);

const ports = fc.constantFrom(range(22), range(80), range([70, 100]), range(100), range(443));
const ethertype = fc.constantFrom('IPv4', 'IPv6');
const fromPrefix = prefix.map((text) => ({
  remote_ip_prefix: text,
  ethertype: text.includes(':') ? 'IPv6' : 'IPv4',
}));

function rules(remote) {
  const rest = fc.record({
    direction: fc.constantFrom('ingress', 'ingress', 'egress'),
    expires_at: fc.constantFrom(null, null, inHours(1), inHours(3)),
  });
  const service = fc.oneof(
    { arbitrary: ports, weight: 6 },
    fc.constantFrom({ protocol: null }, { protocol: 'icmp', port_range_min: 8, port_range_max: 0 }),
  );
  return fc.tuple(rest, service, remote).map((parts) => Object.assign({}, ...parts));
}

/** Each interface is in the common group and one of its own. The two networks share addresses. */
async function buildProject(admin: Client) {
  const networks = [
    await admin.createNetwork('10.0.0.0/24', 'fd00::/64'),
    await admin.createNetwork('10.0.0.0/24', 'fd00::/64'),
  ];
  const addGroup = async (name) => (await admin.create('security_group', { name })).id;
  const common = await addGroup('common');
  const list = await admin.create('address_group', { addresses: ['10.0.0.0/29'] });
  const groups = [];
  for (let at = 0; at < GROUPS; at++) {
    groups.push(await addGroup(`service-${at}`));
    await admin.create('port', {
      name: `host-${at}`,
      network_id: networks[0].id,
      security_groups: [common, groups[at]],
      allowed_address_pairs: at % 5 === 0 ? [{ ip_address: '10.0.0.16/29' }] : [],
    });
  }

  for (const ethertype of ['IPv4', 'IPv6']) {
    await admin.addRule(common, { ethertype, ...range([20, 90]), remote_group_id: common });
  }
  await admin.addRule(common, { ...range(85), remote_group_id: common, expires_at: inHours(2) });
  await admin.addRule(common, { ...range([80, 443]), remote_address_group_id: list.id });
  const remote = fc.oneof(
    fromPrefix,
    fc.record({ ethertype, remote_group_id: fc.constantFrom(...groups) }),
    fc.record({ ethertype, remote_address_group_id: fc.constantFrom(list.id, null) }),
  );
  for (const [at, rule] of fc.sample(rules(remote), GROUPS * RULES_PER_GROUP).entries()) {
    const attributes = ingress(groups[at % GROUPS], rule);
    const { status } = await admin.tryCreate('security_group_rule', attributes);
    expect([201, 409]).toContain(status);
  }
  await admin.ok('POST', '/api/v1/guardrails', {
    name: 'no-ssh',
    project_id: null,
    security_group: 'service-1',
    remote: '10.0.0.16/28',
    mode: 'never',
    services: 'ssh',
    action: 'warn',
  });
  return { network: networks[1], common, groups, list, unused: await addGroup('unused') };
}

function addressMoves({ network, common, groups, list }) {
  return fc
    .record({
      kind: fc.nat(5),
      host: fc.integer({ min: 2, max: 40 }),
      others: fc.subarray<string>(groups, { maxLength: 2 }),
      prefix,
    })
    .map(({ kind, host, others, prefix }) => async (write) => {
      // The first network's interfaces stay, so that the combinations remain many.
      const where = { network_id: network.id };
      const rows = await write.db.interface.findMany({ where, orderBy: { name: 'asc' } });
      const port = { id: rows[host % rows.length]?.id };
      const security_groups = [common, ...others];
      const fixed_ips = [{ ip_address: `10.0.0.${host}` }, { ip_address: `fd00::${host}` }];
      const allowed_address_pairs = [{ ip_address: prefix }];
      const moves = [
        () =>
          createInterface(write, {
            name: `new-${host}`,
            network_id: network.id,
            fixed_ips,
            security_groups,
          }),
        () => updateInterface(write, port, { security_groups }),
        () => updateInterface(write, port, { allowed_address_pairs }),
        () => deleteInterface(write, port),
        () => addAddresses(write, list, { addresses: [prefix] }),
        async () => {
          const { addresses } = await write.db.addressGroup.findFirst();
          await removeAddresses(write, list, { addresses: addresses.slice(0, 1) });
        },
      ];
      await moves[rows.length < 3 ? 0 : kind]();
    });
}

function ruleEdits({ common, groups }) {
  const remote = fc.oneof(
    { arbitrary: fromPrefix, weight: 6 },
    fc.record({ remote_group_id: fc.constantFrom(...groups) }),
  );
  return fc
    .record({ index: fc.nat(11), rule: rules(remote), ports })
    .map(({ index, rule, ports }) => async (write) => {
      const where = { security_group_id: common, description: 'edited' };
      const stored = await write.db.rule.findMany({ where, orderBy: { fingerprint: 'asc' } });
      const target = { id: stored[index % stored.length]?.id };
      // A group that filled up would admit everything, and no edit would be felt.
      if (stored.length <= index % 3)
        await createRule(write, ingress(common, { ...rule, description: 'edited' }));
      else if (index > 8) await updateRule(write, target, ports);
      else await deleteRule(write, target);
    });
}

const rulesRead = ({ scene }) => [...scene.states.after.rulesByGroup.values()].flat().length;

/** What a write creates gets another id in each preview. */
const withoutIds = (value) => JSON.stringify(value, inAnyOrder).replaceAll(/[\da-f-]{36}/g, 'id');
const inAnyOrder = (key, value) => (key === 'inheritsFrom' ? value.toSorted() : value);

const told = ({ impact }) => ({
  token: impact.token,
  cases: impact.cases
    .map(({ groups, ...rest }) => withoutIds([groups.map(({ name }) => name).sort(), rest]))
    .sort(),
});

describe.each(DATABASES)('with many combinations of groups, on %s', (database) => {
  let server: TestServer;
  let project;

  beforeAll(async () => {
    server = await startTestServer({ database });
    project = await buildProject(server.admin);
  });
  afterAll(() => server?.stop());

  test.each([
    ['addresses that move', addressMoves],
    ['rules of the common group', ruleEdits],
  ])('%s have the same impact and maps as if every rule were read', async (_, stepsOf) => {
    const { admin, runtime } = server;
    const actor = { ...admin.account, role: 'admin' as const };
    const drawn = ({ scene }) => withoutIds(previewMaps(scene, actor));
    const writes = fc.array(stepsOf(project), { minLength: 1, maxLength: 2 });

    let shortened = 0;
    for (const steps of fc.sample(writes, WRITES)) {
      const work = async (write) => {
        for (const step of steps) await step(write);
      };
      const short = await runtime.preview(actor, work).catch((error) => {
        if (!isServiceError(error)) throw error;
      });
      if (!short) continue;
      // A change to any group, however harmless, has every rule read.
      const whole = await runtime.preview(actor, async (write) => {
        await work(write);
        await updateSecurityGroup(write, { id: project.unused }, { description: 'Read all' });
      });
      expect(told(short)).toEqual(told(whole));
      expect(drawn(short)).toEqual(drawn(whole));
      if (whole.impact.effective && rulesRead(short) < rulesRead(whole)) shortened++;
      await runtime.write(actor, work);
    }
    expect(shortened).toBeGreaterThan(WRITES / 5);
  });
});

import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';

import { addAddresses, removeAddresses } from '@/lib/services/address-groups/write';
import { isServiceError } from '@/lib/services/errors';
import { FEW_GROUPS } from '@/lib/services/impact/rule-rows';
import { createInterface, deleteInterface, updateInterface } from '@/lib/services/interfaces/write';
import { updateSecurityGroup } from '@/lib/services/security-groups/write';

import { type Client, ingress, range } from '../support/client';
import { DATABASES, startTestServer } from '../support/server';

const GROUPS = FEW_GROUPS + 8;
const RULES_PER_GROUP = 8;
const WRITES = 60;
const IN_AN_HOUR = new Date(Date.now() + 3_600_000).toISOString();

const prefix = fc.constantFrom(
  ...['10.0.0.0/27', '10.0.0.16/28', '10.0.0.9/32', '10.0.0.77/24', '192.0.2.0/24', '0.0.0.0/0'],
  ...['fd00::/123', 'fd00::10/124', '2001:db8::/64', '::/0'],
);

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
  await admin.addRule(common, { ...range([80, 443]), remote_address_group_id: list.id });
  const ethertype = fc.constantFrom('IPv4', 'IPv6');
  const rule = fc.tuple(
    fc.record({
      direction: fc.constantFrom('ingress', 'ingress', 'egress'),
      expires_at: fc.constantFrom(null, null, IN_AN_HOUR),
    }),
    fc.constantFrom(range(22), range(80), range([70, 100]), range(443)),
    fc.oneof(
      prefix.map((text) => ({
        remote_ip_prefix: text,
        ethertype: text.includes(':') ? 'IPv6' : 'IPv4',
      })),
      fc.record({ ethertype, remote_group_id: fc.constantFrom(...groups) }),
      fc.record({ ethertype, remote_address_group_id: fc.constantFrom(list.id, null) }),
    ),
  );
  for (const [at, parts] of fc.sample(rule, GROUPS * RULES_PER_GROUP).entries()) {
    const attributes = ingress(groups[at % GROUPS], Object.assign({}, ...parts));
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
      const ports = await write.db.interface.findMany({ orderBy: { name: 'asc' } });
      const port = { id: ports[host % ports.length].id };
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
      await moves[kind]();
    });
}

const rulesRead = ({ scene }) => [...scene.states.after.rulesByGroup.values()].flat().length;

/** Without the ids of interfaces, since a new one gets another in each preview. */
const told = ({ impact }) => ({
  warnings: impact.warnings,
  cases: impact.cases
    .map(({ interfaces, groups, ...rest }) =>
      JSON.stringify([interfaces.map(({ name }) => name), groups.map(({ id }) => id).sort(), rest]),
    )
    .sort(),
});

test.each(DATABASES)(
  'a write that only moves addresses reads fewer rules and has the same impact, on %s',
  async (database) => {
    const { admin, runtime, stop } = await startTestServer({ database });
    onTestFinished(stop);
    const actor = { ...admin.account, role: 'admin' as const };
    const project = await buildProject(admin);

    let shortened = 0;
    for (const work of fc.sample(addressMoves(project), WRITES)) {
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
      if (whole.impact.effective && rulesRead(short) < rulesRead(whole)) shortened++;
      await runtime.write(actor, work);
    }
    expect(shortened).toBeGreaterThan(WRITES / 4);
  },
);

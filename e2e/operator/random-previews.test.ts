import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { comparisonsOf } from '@/lib/analysis/impact/comparisons';
import { loadPolicy } from '@/lib/analysis/visible-policy';
import { isServiceError } from '@/lib/model/errors';
import { isEnforcing } from '@/lib/model/schemas/interfaces';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { effectsBetween } from '@/lib/policy/impact/effects';
import { blockOf } from '@/lib/policy/impact/gain';
import { operatorRulesFor } from '@/lib/policy/operator/policy';
import { trafficOf } from '@/lib/policy/sets/blocks';
import { subtractTraffic } from '@/lib/policy/sets/traffic-set';
import { addAddresses, removeAddresses } from '@/lib/resources/address-groups/write';
import { liftQuarantine, quarantineInterface } from '@/lib/resources/interfaces/quarantine';
import { createInterface, updateInterface } from '@/lib/resources/interfaces/write';
import { updateNetwork } from '@/lib/resources/networks/write';
import { listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import {
  createOperatorPolicy,
  deleteOperatorPolicy,
  reorderOperatorPolicies,
  replaceOperatorPolicy,
} from '@/lib/resources/operator-policies/write';
import { addPorts, removePorts } from '@/lib/resources/port-groups/write';
import { deleteRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';

import { ingress, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

const DIRECTIONS = ['ingress', 'egress'] as const;
const WRITES = 100;

let server: TestServer;

beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());

/** What each interface admits, by the evaluator over all that is stored. */
function trafficByInterface(actor) {
  return server.runtime.read(actor, async (read) => {
    const policy = await loadPolicy(read, {});
    const include = { memberships: true, network: true };
    const ports = await read.db.interface.findMany({ include });
    return new Map(
      ports.map((port) => {
        const groupIds = port.memberships.map((each) => each.security_group_id);
        const target = { projectId: port.project_id, groupIds, quarantine: quarantineOf(port) };
        const filter = {
          addresses: policy.addresses,
          operatorRules: operatorRulesFor(policy.operatorPolicies, target),
          rules: policy.rules.filter((rule) => groupIds.includes(rule.groupId)),
          portSecurity: isEnforcing(port),
        };
        const isUp = port.admin_state_up && port.network.admin_state_up;
        return [port.id, DIRECTIONS.map((way) => (isUp ? admittedTraffic(filter, way) : []))];
      }),
    );
  });
}

const felt = (deltas) =>
  deltas
    .filter((sets) => sets.flat().length > 0)
    .map((sets) => JSON.stringify(sets, (_, each) => (typeof each === 'bigint' ? `${each}` : each)))
    .sort();

test('under operator policies, a preview equals the state after the write minus the state before', async () => {
  const { admin, runtime } = server;
  const actor = { ...admin.account, role: 'admin' as const };
  const other = await admin.addAccount();
  const network = await admin.createNetwork('10.0.0.0/24');
  const names = ['a', 'b', 'c'];
  const groups: string[] = [];
  for (const name of names) groups.push((await admin.create('security_group', { name })).id);
  const portGroup = await admin.create('port_group', { ports: [range(80)] });
  const list = await admin.create('address_group', { addresses: ['192.0.2.0/25'] });
  for (const id of groups) {
    await admin.create('port', { network_id: network.id, security_groups: [id] });
    await admin.addRule(id, { protocol: null, remote_group_id: groups[0] });
    await admin.addRule(id, range([22, 80]));
  }
  await other.create('port', { network_id: (await other.createNetwork('10.0.0.0/24')).id });

  const ports = fc.constantFrom(range(80), range([70, 90]), range([22, 80]));
  const prefix = fc.constantFrom('10.0.0.0/28', '10.0.0.8/29', '192.0.2.0/24', '0.0.0.0/1');
  const meaning = fc
    .tuple(
      fc.constantFrom({}, {}, {}, { direction: 'egress' }),
      fc.oneof(ports, fc.constantFrom({ port_group_id: portGroup.id }, { protocol: null })),
      fc.oneof(
        fc.record({ remote_ip_prefix: fc.option(prefix, { freq: 3 }) }),
        fc.record({ remote_group_id: fc.constantFrom(...groups) }),
        fc.constant({ remote_address_group_id: list.id }),
      ),
    )
    .map((parts) => Object.assign({ direction: 'ingress', protocol: 'tcp' }, ...parts));
  const operatorRule = fc
    .tuple(meaning, fc.constantFrom('allow', 'deny', 'deny', 'pass'))
    .map(([rule, action]) => ({ ...rule, action }));
  const policy = fc.record({
    project_id: fc.constantFrom(null, null, admin.projectId, other.projectId),
    security_group: fc.option(fc.constantFrom(...names), { freq: 2 }),
    rules: fc.array(operatorRule, { minLength: 1, maxLength: 3 }),
  });
  const settings = fc.oneof(
    fc.record({
      security_groups: fc.subarray(groups),
      port_security_enabled: fc.constant(true),
      enforcement_mode: fc.constantFrom('enforce', 'enforce', 'monitor'),
      admin_state_up: fc.constantFrom(true, true, true, false),
    }),
    fc.record({ security_groups: fc.subarray(groups) }),
    fc.constant({ security_groups: [], port_security_enabled: false, enforcement_mode: 'enforce' }),
  );
  const step = fc
    .record({ kind: fc.nat(15), index: fc.nat(999), meaning, policy, settings, ports, prefix })
    .map(({ kind, index, ...given }) => async (write) => {
      const pick = (rows) => rows[index % rows.length] ?? { id: '' };
      const where = { project_id: admin.projectId };
      const port = pick(await write.db.interface.findMany({ where, orderBy: { name: 'asc' } }));
      const policies = await listOperatorPolicies(write);
      const { id, name, priority, rules = [] } = pick(policies);
      const replace = (fields) =>
        replaceOperatorPolicy(write, { id }, { ...given.policy, name, priority, ...fields });
      const host = 20 + (index % 200);
      const writes = [
        () => createOperatorPolicy(write, { ...given.policy, name: `p${index}`, priority: index }),
        () => createOperatorPolicy(write, { ...given.policy, name: `q${index}`, priority: index }),
        () => replace({ rules: rules.toReversed() }),
        () => replace({ rules: [given.policy.rules[0], ...rules.slice(index % 2)] }),
        () => deleteOperatorPolicy(write, { id }),
        () => reorderOperatorPolicies(write, { ids: policies.map((each) => each.id).reverse() }),
        () => createRule(write, ingress(pick(groups), given.meaning)),
        async () => {
          const orderBy = [{ fingerprint: 'asc' }, { created_at: 'asc' }];
          return deleteRule(write, pick(await write.db.rule.findMany({ where, orderBy })));
        },
        () =>
          createInterface(write, {
            ...{ network_id: network.id, name: `host-${host}`, ...given.settings },
            fixed_ips: [{ ip_address: `10.0.0.${host}` }],
          }),
        () => updateInterface(write, { id: port.id }, given.settings),
        () => updateInterface(write, { id: port.id }, given.settings),
        () => (index % 2 ? addPorts : removePorts)(write, portGroup, { ports: [given.ports] }),
        () =>
          (index % 3 ? addAddresses : removeAddresses)(write, list, { addresses: [given.prefix] }),
        () =>
          quarantineInterface(
            write,
            { id: port.id },
            { reason: 'x', allow: index % 2 ? given.prefix : [] },
          ),
        async () => {
          const held = await write.db.interface.findMany({
            where: { quarantined_at: { not: null } },
            orderBy: { name: 'asc' },
          });
          return liftQuarantine(write, { id: pick(held).id });
        },
        () => updateNetwork(write, network, { admin_state_up: false }),
      ];
      // While the network is shut no write is felt, so it must not stay shut for long.
      if (index % 2 === 1) await updateNetwork(write, network, { admin_state_up: true });
      return writes[kind]();
    });

  let effectiveWrites = 0;
  let before = await trafficByInterface(actor);
  for (const steps of fc.sample(fc.array(step, { minLength: 1, maxLength: 2 }), WRITES)) {
    const work = async (write) => {
      for (const each of steps) await each(write);
    };
    const preview = await runtime.preview(actor, work).catch((error) => {
      if (!isServiceError(error)) throw error;
    });
    if (!preview) continue;
    const { input, impact, maps } = preview;
    await maps();
    await runtime.write(actor, work, { review: { token: impact.token, confirmed: true } });
    const after = await trafficByInterface(actor);

    const actual = [...after].map(([id, sets]) =>
      sets.flatMap((now, at) => {
        const old = before.get(id)?.[at] ?? [];
        return [subtractTraffic(now, old), subtractTraffic(old, now)];
      }),
    );
    const comparisons = comparisonsOf({ ...input, isExact: true }, input.cohorts);
    const predicted = comparisons.flatMap(({ before, after, cohorts }) => {
      const effects = effectsBetween(before, after);
      const sets = DIRECTIONS.flatMap((direction) =>
        ['opens', 'closes'].map((effect) =>
          trafficOf(
            effects
              .filter((each) => each.direction === direction && each.effect === effect)
              .map(blockOf),
          ),
        ),
      );
      return cohorts.flatMap(({ count }) => Array(count).fill(sets));
    });
    expect(felt(predicted)).toEqual(felt(actual));
    const withEffects = impact.cases.filter(({ effects }) => effects.length > 0);
    expect(withEffects.reduce((sum, each) => sum + each.interface_count, 0)).toBe(
      felt(actual).length,
    );
    if (withEffects.length > 0) effectiveWrites++;
    before = after;
  }
  expect(effectiveWrites).toBeGreaterThan(WRITES / 5);
});

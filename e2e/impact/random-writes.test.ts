import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { comparisonsOf } from '@/lib/analysis/impact/comparisons';
import { loadPolicy } from '@/lib/analysis/visible-policy';
import { isServiceError } from '@/lib/model/errors';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { effectsBetween } from '@/lib/policy/impact/effects';
import { blockOf } from '@/lib/policy/impact/gain';
import { subtractTraffic, trafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';
import { addAddresses, removeAddresses } from '@/lib/resources/address-groups/write';
import {
  createInterface,
  deleteInterface,
  updateInterface,
} from '@/lib/resources/interfaces/write';
import { updateNetwork } from '@/lib/resources/networks/write';
import { addPorts, removePorts } from '@/lib/resources/port-groups/write';
import { deleteRule, updateRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';

import { ingress, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

const DIRECTIONS = ['ingress', 'egress'] as const;
const WRITES = 120;

let server: TestServer;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

/** What each interface admits, read afresh by the code behind the coverage map. */
function trafficByInterface(actor) {
  return server.runtime.read(actor, async (read) => {
    const policy = await loadPolicy(read, {});
    const ports = await read.db.interface.findMany({
      include: { memberships: true, network: true },
    });
    return new Map(
      ports.map((port) => {
        const isUp = port.admin_state_up && port.network.admin_state_up;
        const groups = isUp ? port.memberships.map((each) => each.security_group_id) : [];
        const rules = policy.rules.filter((rule) => groups.includes(rule.groupId));
        const filter = { ...policy, rules, portSecurity: port.port_security_enabled || !isUp };
        return [port.id, DIRECTIONS.map((direction) => admittedTraffic(filter, direction))];
      }),
    );
  });
}

const asText = (value) =>
  JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? String(each) : each));

test("a preview's effects equal the state after the real write minus the state before", async () => {
  const { admin, runtime } = server;
  const actor = { ...admin.account, role: 'admin' as const };
  const network = await admin.createNetwork('10.0.0.0/24');
  const groups = await Promise.all(
    [1, 2, 3].map(async () => (await admin.create('security_group')).id),
  );
  const portGroup = await admin.create('port_group', { ports: [range(80)] });
  const addresses = await admin.create('address_group', { addresses: ['10.0.0.0/28'] });

  const ports = fc.constantFrom(range(80), range([70, 90]), range(443), range([22, 80]));
  const prefix = fc.constantFrom('10.0.0.0/28', '10.0.0.8/29', '192.0.2.0/24', '0.0.0.0/1');
  const meaning = fc
    .tuple(
      fc.oneof(
        ports,
        fc.constant({ port_group_id: portGroup.id }),
        fc.constant({ protocol: null }),
      ),
      fc.oneof(
        fc.record({ remote_ip_prefix: fc.option(prefix) }),
        fc.record({ remote_group_id: fc.constantFrom(...groups) }),
        fc.constant({ remote_address_group_id: addresses.id }),
      ),
    )
    .map((parts) => Object.assign({}, ...parts));
  const settings = fc.oneof(
    {
      arbitrary: fc.record({
        security_groups: fc.subarray(groups),
        port_security_enabled: fc.constant(true),
      }),
      weight: 4,
    },
    fc.constant({ security_groups: [], port_security_enabled: false, allowed_address_pairs: [] }),
    fc.record({
      allowed_address_pairs: fc.array(fc.record({ ip_address: prefix }), { maxLength: 1 }),
    }),
    fc.record({ admin_state_up: fc.boolean() }),
  );
  const pick = async (table, index) => {
    const rows = await table.findMany({ orderBy: { created_at: 'asc' } });
    return { id: rows[index % rows.length]?.id ?? '' };
  };
  const step = fc
    .record({
      kind: fc.nat(13),
      index: fc.nat(99),
      group: fc.constantFrom(...groups),
      meaning,
      settings,
      ports,
      prefix,
    })
    .map(({ kind, index, group, ...given }) => async (write) => {
      const { db } = write;
      const [name, fixed_ips] = [
        `host-${index % 20}`,
        [{ ip_address: `10.0.0.${2 + (index % 20)}` }],
      ];
      // While the network is shut no write is felt, so it must not stay shut for long.
      if (index % 5 === 1) await updateNetwork(write, network, { admin_state_up: true });
      if (kind <= 2) return createRule(write, ingress(group, given.meaning));
      if (kind === 3) return updateRule(write, await pick(db.rule, index), given.ports);
      if (kind === 4) return deleteRule(write, await pick(db.rule, index));
      if (kind <= 6)
        return createInterface(write, {
          network_id: network.id,
          name,
          fixed_ips,
          ...given.settings,
        });
      if (kind <= 8) return updateInterface(write, await pick(db.interface, index), given.settings);
      if (kind === 9) return deleteInterface(write, await pick(db.interface, index));
      if (kind <= 11)
        return (index % 2 ? addPorts : removePorts)(write, portGroup, { ports: [given.ports] });
      if (kind === 12)
        return (index % 2 ? addAddresses : removeAddresses)(write, addresses, {
          addresses: [given.prefix],
        });
      return updateNetwork(write, network, { admin_state_up: index % 4 > 0 });
    });

  let effectiveWrites = 0;
  let before = await trafficByInterface(actor);
  // Some writes hold two steps, as the rule editor's and an undo's do.
  for (const steps of fc.sample(fc.array(step, { minLength: 1, maxLength: 2 }), WRITES)) {
    const work = async (write) => {
      for (const each of steps) await each(write);
    };
    const preview = await runtime.preview(actor, work).catch((error) => {
      if (!isServiceError(error)) throw error;
    });
    if (!preview) continue;
    const { input, impact } = preview;
    await runtime.write(actor, work, { review: { token: impact.token, confirmed: true } });
    const after = await trafficByInterface(actor);

    const actual = [...new Set([...before.keys(), ...after.keys()])].map((id) =>
      DIRECTIONS.flatMap((_, at) => {
        const [old, now] = [before.get(id)?.[at] ?? [], after.get(id)?.[at] ?? []];
        return [subtractTraffic(now, old), subtractTraffic(old, now)];
      }),
    );
    const predicted = comparisonsOf(input, input.cohorts).flatMap(({ before, after, cohorts }) => {
      const effects = effectsBetween(before, after);
      const sets = DIRECTIONS.flatMap((direction) =>
        ['opens', 'closes'].map((effect) =>
          unionTraffic(
            effects
              .filter((each) => each.direction === direction && each.effect === effect)
              .map(blockOf)
              .map(trafficSet),
          ),
        ),
      );
      return cohorts.flatMap(({ count }) => Array(count).fill(sets));
    });
    const felt = (deltas) =>
      deltas
        .filter((sets) => sets.flat().length > 0)
        .map(asText)
        .sort();
    expect(felt(predicted)).toEqual(felt(actual));
    const withEffects = impact.cases.filter(({ effects }) => effects.length > 0);
    expect(withEffects.reduce((sum, each) => sum + each.interface_count, 0)).toBe(
      felt(actual).length,
    );
    if (impact.effective) effectiveWrites++;
    before = after;
  }
  expect(effectiveWrites).toBeGreaterThan(WRITES / 5);
});

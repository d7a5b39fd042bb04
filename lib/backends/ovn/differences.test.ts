import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  compileGroupAcls,
  compileGroupRule,
  compileSecurityGroup,
  placeAcls,
} from '@/lib/compile/ovn/groups';
import { compileInterface } from '@/lib/compile/ovn/interface';
import { compileNetwork } from '@/lib/compile/ovn/network';
import { COLLECTED_COLUMNS, OWNER_KEY } from '@/lib/compile/ovn/rows';
import { Operations } from '@/lib/ovsdb';
import { Replica } from '@/lib/ovsdb/replica';
import { storedPrefix } from '@/lib/policy/prefix';
import { toRule } from '@/lib/policy/rule';

import { DesiredState } from './desired';
import { Differences } from './differences';
import { NORTHBOUND_TABLES, WRITTEN_TABLES } from './northbound';

const uuid = (n) => `${String(n).padStart(8, '0')}-0000-4000-8000-000000000000`;
const [US, NETWORK] = [uuid(1), uuid(2)];
const GROUPS = [uuid(3), uuid(4)];
const ops = new Operations(NORTHBOUND_TABLES);

const port = (id, groupIds, address) =>
  compileInterface(
    {
      ...{ id, groupIds, networkId: NETWORK, mac: 'fa:16:3e:00:00:01', chassis: '' },
      ...{
        enabled: true,
        portSecurity: groupIds.length > 0,
        isGuarded: groupIds.length > 1,
        dhcpSubnetId: null,
      },
      ...{ addresses: [storedPrefix(address)], pairs: [] },
    },
    US,
  );
const rule = (id, security_group_id, protocol, port) => {
  const blanks = {
    port_range_min: port,
    port_range_max: port,
    remote_ip_prefix: null,
    port_group_id: null,
    remote_group_id: null,
    remote_address_group_id: null,
  };
  const row = { id, security_group_id, protocol, direction: 'ingress', ethertype: 'IPv4' };
  return compileGroupRule(toRule({ ...blanks, ...row }, undefined), true);
};
const network = {
  id: NETWORK,
  mtu: 1400,
  dhcpSubnets: [],
  dhcpServers: { own: [storedPrefix('10.0.0.1')], foreign: [] },
  segment: { physnet: null },
};

/** Every version of every object. Interfaces may share an address. */
const VERSIONS = [
  [`network:${NETWORK}`, compileNetwork(network)],
  ...GROUPS.map((id) => [`security_group:${id}`, compileSecurityGroup(id)]),
  ...GROUPS.flatMap((groupId, at) =>
    // Two rules of a group share an ACL while they have the same protocol.
    [5 + at, 9 + at].flatMap((n) =>
      ['tcp', 'udp'].map((protocol) => [`rule:${uuid(n)}`, rule(uuid(n), groupId, protocol, n)]),
    ),
  ),
  ...[uuid(7), uuid(8)].flatMap((id) =>
    [[], [GROUPS[0]], GROUPS].map((groups, at) => [
      `interface:${id}`,
      port(id, groups, `10.0.0.${at}`),
    ]),
  ),
];
const FRAGMENTS = [
  new DesiredState(US).defaultDeny,
  new DesiredState(US).linkServices,
  ...VERSIONS.map(([, each]) => (each.rule ? placeAcls(compileGroupAcls([each.rule])) : each)),
];
const OUR_ROWS = FRAGMENTS.flatMap(({ rows }) => rows);
const FOREIGN_ROWS = OUR_ROWS.map((row, at) => ({ ...row, uuid: uuid(100 + at), isForeign: true }));
const ELEMENTS = [
  ...FRAGMENTS.flatMap(({ elements }) => elements),
  // Whoever edits OVN can put any port or ACL anywhere.
  ...[...OUR_ROWS, ...FOREIGN_ROWS].flatMap(({ table, uuid: value }) => {
    if (table === 'ACL') return { row: GROUPS[0], column: 'acls', value };
    return table === 'Logical_Switch_Port' ? { row: NETWORK, column: 'ports', value } : [];
  }),
];

/** Both sides, and one `Differences` that follows them. Live edits keep to OVSDB's constraints. */
class World {
  live = new Replica(NORTHBOUND_TABLES);
  objects = new Map();
  desired = new DesiredState(US);
  differences = new Differences(this.live, this.desired);

  constructor() {
    this.differences.liveReloaded();
  }

  want([key, fragment]) {
    // A rule never outlives its group.
    if (key.startsWith('rule') && !this.objects.get(fragment.within[0])) return;
    this.#apply(new Map([[key, fragment]]));
  }

  drop([key]) {
    const rules = [...this.objects].filter(
      ([other, fragment]) => other.startsWith('rule') && fragment?.within[0] === key,
    );
    this.#apply(new Map([[key], ...rules].map(([each]) => [each, undefined])));
  }

  insert({ table, uuid, columns, labels, isForeign }) {
    const rows = this.live.table(table);
    const isTaken = columns.name && [...rows.values()].some(({ name }) => name === columns.name);
    if (isTaken || rows.has(uuid)) return;
    const external_ids = isForeign ? {} : { ...labels, [OWNER_KEY]: US };
    const { row } = ops.insert(table, uuid, { ...columns, external_ids }).wire;
    this.#update({ [table]: { [uuid]: { insert: row } } });
  }

  remove({ table, uuid }) {
    if (!this.live.table(table).has(uuid)) return;
    const updates = { Logical_Switch: {}, Port_Group: {} };
    for (const parent of Object.keys(updates)) {
      for (const [id, row] of this.live.table(parent)) {
        const column = COLLECTED_COLUMNS[parent].find((name) => row[name].has(uuid));
        if (column) updates[parent][id] = { modify: { [column]: uuid } };
      }
    }
    this.#update({ ...updates, [table]: { ...updates[table], [uuid]: { delete: null } } });
  }

  toggle({ row, column, value }) {
    const table = this.#tableOf(row);
    if (!table || (column !== 'addresses' && !this.#tableOf(value))) return;
    this.#update({ [table]: { [row]: { modify: { [column]: value } } } });
  }

  toggleMark({ table, uuid }) {
    if (!this.live.table(table).has(uuid)) return;
    this.#update({ [table]: { [uuid]: { modify: { external_ids: ['map', [[OWNER_KEY, US]]] } } } });
  }

  /** An edit that no update tells of, as while the connection is down. */
  toggleUnseen(element) {
    const { differences } = this;
    this.differences = undefined;
    this.toggle(element);
    this.differences = differences;
    differences.liveReloaded();
  }

  fromScratch() {
    const desired = new DesiredState(US);
    desired.apply(this.objects);
    const differences = new Differences(this.live, desired);
    differences.liveReloaded();
    return differences;
  }

  #apply(compiled) {
    for (const [key, fragment] of compiled) this.objects.set(key, fragment);
    this.differences.desiredChanged(this.desired.apply(compiled));
  }

  #update(updates) {
    const changes = this.live.apply(updates);
    this.differences?.liveChanged(changes);
  }

  #tableOf(uuid) {
    return WRITTEN_TABLES.find((table) => this.live.table(table).has(uuid));
  }
}

function answerOf(differences) {
  const inOrder = (_, value) => (value?.[0] === 'set' ? value[1].map(String).sort() : value);
  return {
    operations: differences
      .operations()
      .map(({ wire }) => JSON.stringify(wire, inOrder))
      .sort(),
    outstanding: [...differences.outstanding()].sort(),
  };
}

const step = (name, subjects, weight = 1) => ({
  arbitrary: fc.record({
    name: fc.constant(name),
    subject: fc.constantFrom(...subjects),
    isChecked: fc.boolean(),
  }),
  weight,
});
const anyStep = fc.oneof(
  step('want', VERSIONS, 4),
  step('drop', VERSIONS, 2),
  step('insert', OUR_ROWS, 3),
  step('insert', FOREIGN_ROWS, 3),
  step('remove', OUR_ROWS, 2),
  step('remove', FOREIGN_ROWS, 3),
  step('toggle', ELEMENTS, 8),
  step('toggleMark', OUR_ROWS, 2),
  step('toggleUnseen', ELEMENTS),
);

test('after any changes to either side, the differences are those found from scratch', () => {
  const steps = fc.array(anyStep, { minLength: 20, maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(fc.boolean(), steps, (startsFull, taken) => {
      const world = new World();
      for (const version of VERSIONS) world.want(version);
      for (const row of startsFull ? OUR_ROWS : []) world.insert(row);
      for (const { name, subject, isChecked } of taken) {
        world[name](subject);
        if (isChecked) expect(answerOf(world.differences)).toEqual(answerOf(world.fromScratch()));
      }
    }),
    { numRuns: 150 },
  );
});

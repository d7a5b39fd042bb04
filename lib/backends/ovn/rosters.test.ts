import fc from 'fast-check';
import { expect, test } from 'vitest';

import { compileSecurityGroup } from '@/lib/compile/ovn/groups';
import { compileInterface } from '@/lib/compile/ovn/interface';
import { compileNetwork } from '@/lib/compile/ovn/network';
import { fragment } from '@/lib/compile/ovn/rows';
import { Replica } from '@/lib/ovsdb/replica';

import { DesiredState } from './desired';
import { Differences } from './differences';
import { globalRow, NORTHBOUND_TABLES } from './northbound';
import { Surveyor } from './progress';
import { Rosters } from './rosters';
import { Southbound } from './southbound';
import { findingOf } from './status';

const ids = (...numbers) => numbers.map((n) => `000000${n}-0000-4000-8000-000000000000`);
const [US, GLOBAL, PORT_GROUP, STRANGER] = ids(10, 11, 12, 13);
const [NETWORKS, GROUPS, PORTS, CHASSIS] = [ids(20, 21), ids(30, 31), ids(40, 41, 42), ids(50, 51)];
const SUBJECTS = [
  ...NETWORKS.map((id) => ({ kind: 'network', id })),
  ...GROUPS.map((id) => ({ kind: 'security_group', id })),
  { kind: 'port_group', id: PORT_GROUP },
];

/** One `Rosters` that follows the desired state and both of OVN's databases. */
class World {
  live = new Replica(NORTHBOUND_TABLES);
  desired = new DesiredState(US);
  differences = new Differences(this.live, this.desired);
  southbound = new Southbound({ remote: 'unix:/never-dialled' }, () => {});
  rosters = new Rosters(this);
  inFlight = new Set();

  constructor() {
    this.live.apply({ NB_Global: { [GLOBAL]: { insert: { nb_cfg: 1 } } } });
    this.differences.liveReloaded();
    for (const id of NETWORKS) {
      const [segment, dhcpServers] = [{ physnet: null }, { own: [], foreign: [] }];
      this.#want(
        `network:${id}`,
        compileNetwork({ id, mtu: 1400, dhcpSubnets: [], dhcpServers, segment }),
      );
    }
    for (const id of GROUPS) {
      const [group, reads] = [`security_group:${id}`, [`port_group:${PORT_GROUP}`]];
      this.#want(group, compileSecurityGroup(id));
      this.#want(`rule:of-${id}`, fragment({ within: [group], reads }));
    }
    for (const id of CHASSIS) {
      const row = { [id]: { insert: { name: id } } };
      this.#south({ Chassis: row, Chassis_Private: row });
    }
  }

  save({ port: id, network: networkId, groupIds, flag: enabled }) {
    const model = { id, networkId, groupIds, enabled, portSecurity: true, dhcpSubnetId: null };
    const rest = { mac: 'fa:16:3e:00:00:01', addresses: [], pairs: [] };
    this.#want(`interface:${id}`, compileInterface({ ...model, ...rest }, US));
  }

  remove({ port }) {
    this.#want(`interface:${port}`, undefined);
  }

  /** Each operation lands under a new `nb_cfg`. */
  write() {
    for (const { wire, uuid } of this.differences.operations()) {
      const sets = {};
      for (const [column, , [, values]] of wire.mutations ?? []) {
        sets[column] = ['set', [...(sets[column]?.[1] ?? []), ...values]];
      }
      const update = wire.op === 'insert' ? { insert: wire.row } : { modify: wire.row ?? sets };
      this.#north({ [wire.table]: { [uuid]: update }, ...this.#numberedUp(1) });
    }
  }

  send({ port, flag }) {
    this.inFlight = new Set(flag ? [port] : []);
  }

  renumber({ flag }) {
    this.#north(this.#numberedUp(flag ? 1000 : 1 - globalRow(this.live).nb_cfg));
  }

  /** Our row goes, and a foreign one takes its name; or the foreign one goes. */
  usurp({ port }) {
    const rows = this.live.table('Logical_Switch_Port');
    const ours = rows.has(port) ? { [port]: { delete: null } } : {};
    const taken = { ...ours, [STRANGER]: { insert: { name: port } } };
    this.#north({
      Logical_Switch_Port: rows.has(STRANGER) ? { [STRANGER]: { delete: null } } : taken,
    });
  }

  confirm({ chassis }) {
    const { nb_cfg } = globalRow(this.live);
    this.#south({ Chassis_Private: { [chassis]: { modify: { nb_cfg } } } });
  }

  plug({ port, chassis, flag: up }) {
    this.unplug({ port });
    this.#south({ Port_Binding: { [port]: { insert: { logical_port: port, chassis, up } } } });
  }

  unplug({ port }) {
    if (!this.southbound.client.table('Port_Binding').has(port)) return;
    this.#south({ Port_Binding: { [port]: { delete: null } } });
  }

  /** While the connection is down. */
  unplugUnseen({ port }) {
    this.southbound.client.table('Port_Binding').delete(port);
    this.southbound.client.emit('ready');
  }

  findings(rosters) {
    const { desired, differences, southbound } = this;
    const surveyor = new Surveyor(desired, differences, rosters, [this.inFlight]);
    const { nb_cfg } = globalRow(this.live);
    const situation = {
      ...{ northbound: 'connected', southbound: 'connected', issued: nb_cfg, translated: nb_cfg },
      departed: [],
      placementOf: (id) => southbound.placementOf(id),
      placementAt: (binding) => southbound.placementAt(binding),
    };
    return SUBJECTS.map((subject) => findingOf(surveyor.survey(subject), situation));
  }

  #numberedUp(step) {
    return { NB_Global: { [GLOBAL]: { modify: { nb_cfg: globalRow(this.live).nb_cfg + step } } } };
  }

  #want(key, object) {
    this.differences.desiredChanged(this.desired.apply(new Map([[key, object]])));
  }

  #north(updates) {
    this.differences.liveChanged(this.live.apply(updates));
  }

  #south(updates) {
    const { client } = this.southbound;
    client.emit('update', client.replica.apply(updates));
  }
}

/** Counts nobody, so that every interface is looked at. */
const withoutCounts = ({ desired }) => ({
  of: (holder) => ({
    unusual: desired.interfacesOf(holder).keys(),
    ...{ count: 0, networks: [], sequence: 0, bindings: [] },
  }),
  holdersOf: () => new Set(),
});

const anyStep = fc.record({
  name: fc.oneof(
    { arbitrary: fc.constantFrom('save', 'write', 'confirm', 'plug'), weight: 3 },
    fc.constantFrom('remove', 'send', 'renumber', 'usurp', 'unplug', 'unplugUnseen'),
  ),
  port: fc.constantFrom(...PORTS),
  network: fc.constantFrom(...NETWORKS),
  groupIds: fc.subarray(GROUPS),
  chassis: fc.constantFrom(...CHASSIS),
  flag: fc.boolean(),
  isChecked: fc.boolean(),
});

test('after any changes, the counts give the status that a look at every interface gives', () => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(anyStep, { minLength: 30, maxLength: 100, size: 'max' }), (steps) => {
      const world = new World();
      for (const step of steps) {
        world[step.name](step);
        if (!step.isChecked) continue;
        const findings = world.findings(world.rosters);
        expect(findings).toEqual(world.findings(withoutCounts(world)));
        for (const { status } of findings) seen.add(status.state);
      }
    }),
    { numRuns: 200 },
  );
  expect([...seen].sort()).toEqual(['applied', 'enforced', 'failed', 'pending']);
});

test('a change to one interface has only that one counted anew', () => {
  const world = new World();
  const [network, chassis] = [NETWORKS[0], CHASSIS[0]];
  for (const port of PORTS) world.save({ port, network, groupIds: [], flag: true });
  world.write();
  world.findings(world.rosters);

  const asked = [];
  world.plug({ port: PORTS[1], chassis, flag: true });
  world.southbound.bindingOf = (port) => void asked.push(port);
  world.findings(world.rosters);
  expect(asked).toEqual([PORTS[1]]);
});

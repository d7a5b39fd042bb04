import fc from 'fast-check';
import { expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket, serviceOf } from '@/e2e/support/random-policy';
import { objectKey } from '@/lib/compile/object-key';
import {
  compileAddressGroup,
  compileSecurityGroup,
  addressElement,
} from '@/lib/compile/ovn/groups';
import { compileInterface } from '@/lib/compile/ovn/interface';
import { OPERATOR_RULE_KEY } from '@/lib/compile/ovn/operator/set-rows';
import { fragment } from '@/lib/compile/ovn/rows';
import { operatorRulesFor } from '@/lib/policy/operator/policy';
import { holdsPacket, unionTraffic } from '@/lib/policy/sets/traffic-set';

import { aclTraffic } from './cuts/acl-traffic';
import { OperatorChange } from './cuts/operator-change';
import { DesiredState } from './desired';
import { OperatorRows } from './operator-rows';

const id = (number: number) => `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`;
const IDS = { web: id(1), db: id(2), offices: id(3) };
const PORTS = [
  { id: id(11), projectId: 'a', groupIds: [] },
  { id: id(12), projectId: 'a', groupIds: [IDS.web] },
  { id: id(13), projectId: 'b', groupIds: [IDS.web, IDS.db] },
  { id: id(14), projectId: 'b', groupIds: [IDS.db] },
];

const anyScope = fc.record({
  projectId: fc.constantFrom(null, null, 'a', 'b'),
  groupIds: fc.constantFrom(null, null, [IDS.web], [IDS.db]),
});

/** The rules of an ordered filter, dealt out to a few policies. */
const anyState = fc
  .tuple(anyOrderedFilter, fc.array(anyScope, { minLength: 1, maxLength: 4 }))
  .map(([filter, scopes]) => ({
    addresses: new Map([...filter.addresses].map(([name, prefixes]) => [IDS[name], prefixes])),
    operatorPolicies: scopes.map((scope, priority) => ({
      ...{ ...scope, id: id(100 + priority), name: '', priority },
      rules: filter
        .operatorRules!.filter((_, index) => index % scopes.length === priority)
        .map(({ remote, ...rule }) => ({
          ...rule,
          groupId: id(100 + priority),
          remote: 'id' in remote ? { ...remote, id: IDS[remote.id] } : remote,
        })),
    })),
  }));
const packets = fc.array(anyPacket, { minLength: 30, maxLength: 30 });

class Site {
  desired = new DesiredState(id(0));
  rows = new OperatorRows(this.desired);

  constructor() {
    const model = {
      networkId: id(9),
      mac: '02:00:00:00:00:01',
      addresses: [],
      pairs: [],
      enabled: true,
      portSecurity: true,
    };
    this.desired.apply(
      new Map(
        PORTS.map((port) => [
          objectKey('interface', port.id),
          compileInterface({ ...model, ...port }, id(0)),
        ]),
      ),
    );
  }

  take(state) {
    const group = (name) =>
      fragment({
        rows: compileSecurityGroup(IDS[name]).rows,
        elements: state.addresses.get(IDS[name]).map((prefix) => addressElement(IDS[name], prefix)),
      });
    this.desired.apply(
      new Map([
        [objectKey('security_group', IDS.web), group('web')],
        [objectKey('security_group', IDS.db), group('db')],
        [
          objectKey('address_group', IDS.offices),
          compileAddressGroup(IDS.offices, state.addresses.get(IDS.offices)),
        ],
      ]),
    );
    this.rows.take(state);
    this.rows.follow(false);
    return this.snapshot();
  }

  /** The rows as OVN would then hold them. */
  snapshot() {
    const { desired } = this;
    const all = [...desired.rows.values()].map(({ table, uuid, columns, labels }) => ({
      ...{ ...columns, table, uuid, external_ids: new Map(Object.entries(labels)) },
      ...Object.fromEntries(
        ['acls', 'ports', 'addresses'].map((column) => [
          column,
          new Set(desired.elementsOf(uuid, column).keys()),
        ]),
      ),
    }));
    const table = (name) =>
      new Map(all.filter((row) => row.table === name).map((row) => [row.uuid, row]));
    const entries = (name) =>
      all.find((row) => row.table === 'Address_Set' && row.name === name)?.addresses;
    const setsOf = (port) => this.rows.setsOf(objectKey('interface', port.id));
    return { all, table, entries, sets: new Map(PORTS.map((port) => [port, setsOf(port)])) };
  }
}

function expected({ operatorPolicies, addresses }, port, packet) {
  const filter = {
    operatorRules: operatorRulesFor(operatorPolicies, port),
    addresses,
    rules: [],
    portSecurity: true,
  };
  const action = judgePacket(filter, 'ingress', packet).first?.action;
  return action === 'pass' ? undefined : action;
}

test('the ACLs on each port decide what the policies do, also after they change, and never subtract with !=', () => {
  fc.assert(
    fc.property(anyState, anyState, packets, (earlier, state, probes) => {
      const site = new Site();
      site.take(earlier);
      const { all, entries } = site.take(state);
      expect(all).toEqual(expect.arrayContaining(new Site().take(state).all));
      expect(all).toHaveLength(new Site().take(state).all.length);
      expect(all.filter(({ match }) => match?.includes('!='))).toEqual([]);
      for (const port of PORTS) {
        const own = all.filter(({ ports }) => ports.has(port.id)).flatMap(({ acls }) => [...acls]);
        const acls = all
          .filter(
            (row) =>
              own.includes(row.uuid) &&
              row.external_ids.has(OPERATOR_RULE_KEY) &&
              row.direction === 'to-lport',
          )
          .sort((a, b) => b.priority - a.priority)
          .map((acl) => ({
            action: acl.action === 'drop' ? 'deny' : 'allow',
            traffic: aclTraffic(acl, entries).surely,
          }));
        for (const packet of probes) {
          const first = acls.find(({ traffic }) =>
            holdsPacket(traffic, packet.remote, serviceOf(packet)),
          );
          expect(first?.action).toBe(expected(state, port, packet));
        }
      }
    }),
    { numRuns: 40 },
  );
});

test('whatever a change takes from a port is among what its cut is made from', () => {
  const reordered = (state) => ({
    ...state,
    operatorPolicies: state.operatorPolicies.map((policy) => ({
      ...policy,
      rules: policy.rules.toReversed(),
    })),
  });
  const anyChange = fc
    .tuple(anyState, anyState, fc.nat(2))
    .map(([before, other, kind]) => [
      before,
      [other, reordered(before), { ...before, addresses: other.addresses }][kind],
    ]);
  let losses = 0;
  fc.assert(
    fc.property(anyChange, packets, ([before, after], probes) => {
      const site = new Site();
      const [live, wanted] = [site.take(before), site.take(after)];
      const differing = new Map(
        wanted.all.flatMap(({ table, uuid, addresses }) => {
          const had = live.table('Address_Set').get(uuid)?.addresses;
          const only = (a, b) => [...a].filter((entry) => !b.has(entry));
          return had
            ? [
                [
                  uuid,
                  {
                    table,
                    sets: {
                      addresses: { insert: only(addresses, had), delete: only(had, addresses) },
                    },
                  },
                ],
              ]
            : [];
        }),
      );
      const change = new OperatorChange(live, site.desired, differing, live.entries);
      for (const port of PORTS) {
        const { unallowed, denied } = change.lossOf(
          live.sets.get(port),
          wanted.sets.get(port),
          'ingress',
        );
        for (const packet of probes) {
          const [was, is] = [expected(before, port, packet), expected(after, port, packet)];
          if (was === is || was === 'deny' || is === 'allow') continue;
          losses += 1;
          expect(
            holdsPacket(unionTraffic([unallowed, denied]), packet.remote, serviceOf(packet)),
          ).toBe(true);
        }
      }
    }),
    { numRuns: 60 },
  );
  expect(losses).toBeGreaterThan(30);
});

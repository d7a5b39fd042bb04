import assert from 'node:assert/strict';

import type { Lab } from '@/lib/lab';
import { groupBy } from '@/lib/policy/group-by';

import type { Json } from '../support/client';
import {
  ADDRESS_GROUPS,
  addressesOf,
  GROUPS,
  INTERFACES,
  membersOf,
  OUTSIDERS,
  type Policy,
  PORTS,
  portsOf,
} from './policy';
import type { Ids } from './writes';

export type Row = Record<string, Json> & { table: string };

const TABLES = 'Logical_Switch Logical_Switch_Port Port_Group ACL Address_Set DHCP_Options';

export const isOurs = (row: Row) =>
  Object.keys(row.external_ids).some((k) => /^portcullis/.test(k));
export const isCut = (row: Row) => /portcullis_cut_/.test(row.match ?? row.name);
/** OVSDB prints a set of one as its element. */
const setOf = (value: Json): string[] => [value].flat().sort();

/** Our rows, with no mention of other people's ports. Cuts follow from the past, so packets judge them. */
export function onlyOurs(rows: Row[]): Row[] {
  const ours = rows.filter((row) => isOurs(row) && !isCut(row));
  const isOurPort = (uuid: string) => ours.some(({ _uuid }) => _uuid === uuid);
  return ours.map((row) => ({ ...row, ports: setOf(row.ports ?? []).filter(isOurPort) }));
}

/** Every row of the tables that Portcullis writes, as `ovn-nbctl` shows them. */
export async function readNorthbound(lab: Lab): Promise<Row[]> {
  const tables = TABLES.split(' ');
  const output = await lab.nbctl('--format=json', ...tables.flatMap((t) => ['--', 'list', t]));
  return output
    .trim()
    .split('\n')
    .flatMap((line, index) => {
      const { headings, data } = JSON.parse(line);
      return data.map((cells: Json[]) => ({
        ...Object.fromEntries(cells.map((cell, at) => [headings[at], decode(cell)])),
        table: tables[index],
        // ovn-northd sets this one, in its own time.
        up: undefined,
      }));
    })
    .sort((a, b) => a._uuid.localeCompare(b._uuid));
}

function decode(cell: Json): Json {
  if (!Array.isArray(cell)) return cell;
  const [kind, value] = cell;
  if (kind === 'map') return Object.fromEntries(value);
  return kind === 'set' ? value.map(decode) : value;
}

/** Compares our rows with what docs/ovn.md says that the policy becomes. */
export function assertRowsMatch(rows: Row[], policy: Policy, ids: Ids) {
  const named = (text: string) =>
    Object.entries(ids)
      .reduce(
        (t, [name, id]) => t.replaceAll(id, name).replaceAll(id.replaceAll('-', '_'), name),
        text,
      )
      .replace(/portcullis_(all|deny|guard|leases|slot|anchor_[a-z]+)\d*_\w+/g, '$1');
  const ours = onlyOurs(rows);
  const actual = ours.flatMap((row) => describeRow(row, ours)).map(named);
  // Every watch slot has the same two ACLs.
  const isOfSlots = (line: string) => /^slot \w+-lport/.test(line);
  const distinct = [
    ...actual.filter((line) => !isOfSlots(line)),
    ...new Set(actual.filter(isOfSlots)),
  ];
  assert.deepEqual(distinct.sort(), expectedRows(policy, actual.some(isOfSlots)).sort());
}

function describeRow(row: Row, all: Row[]): string[] {
  const each = (verb: string, values: Json) => setOf(values).map((v) => `${row.name} ${verb} ${v}`);
  switch (row.table) {
    case 'Logical_Switch':
    case 'Port_Group':
      return each('holds', row.ports);
    case 'Address_Set':
      return each('lists', row.addresses);
    case 'Logical_Switch_Port': {
      const pin = setOf(row.port_security).map((entry) => entry.replace(/^\S+ /, ''));
      return [`${row.name} is ${row.enabled ? 'up' : 'down'}, pinned to [${pin}]`];
    }
    case 'ACL': {
      // What decides DHCP and router messages follows no policy.
      if (row.priority >= 30_000) return [];
      const holders = all.filter(({ acls = [] }) => setOf(acls).includes(row._uuid));
      const match = row.match.replace(/(?<=udp && ).*/, (ports: string) => listPorts(ports));
      return holders.map(
        (h) => `${h.name} ${row.direction} ${row.priority} ${row.action} ${match}`,
      );
    }
    default:
      return [];
  }
}

/** The probed ports that an expression of single ports and ranges matches. */
function listPorts(expression: string) {
  const ranges = [...expression.matchAll(/>= (\d+) && udp\.dst <= (\d+)|(\d+)/g)];
  const matches = (port: number) =>
    ranges.some(([, min, max, only]) => +(only ?? min) <= port && port <= +(only ?? max));
  return PORTS.filter(matches).join();
}

const WATCH_ACLS = [
  ['to-lport', 'outport'],
  ['from-lport', 'inport'],
].flatMap(([direction, port]) => [
  `slot ${direction} 1001 drop ${port} == @slot && ip`,
  `leases ${direction} 1002 allow ${port} == @leases && ip && ct.est && ct_label[31] == 1`,
]);

function expectedRows(policy: Policy, hasSlots: boolean) {
  const onOvn = Object.keys(policy.interfaces).filter((n) => INTERFACES[n].backend === 'ovn');
  const addressSet = (name: string) => `${GROUPS.includes(name) ? 'sg' : 'ag'}_${name}_ip4`;
  const sets = [...GROUPS, ...ADDRESS_GROUPS];
  const sharingAnAcl = groupBy(
    Object.values(policy.rules),
    ({ group, direction, remote }) => `${group} ${direction} ${remote}`,
  );
  return [
    ...['deny', 'anchor_stateless', 'anchor_stateful'].flatMap((holder) => [
      `${holder} to-lport ${hasSlots ? 1000 : 1001} drop outport == @deny && ip`,
      `${holder} from-lport ${hasSlots ? 1000 : 1001} drop inport == @deny && ip`,
    ]),
    'anchor_stateful to-lport 1 allow-related 0',
    ...(hasSlots ? [...WATCH_ACLS, ...onOvn.map((name) => `slot holds ${name}`)] : []),
    ...OUTSIDERS.flatMap((name) => [`portcullis-ovn holds ${name}`, `${name} is up, pinned to []`]),
    ...[...OUTSIDERS, ...onOvn].map((name) => `all holds ${name}`),
    ...onOvn.flatMap((name) => [
      `portcullis-ovn holds ${name}`,
      `deny holds ${name}`,
      `guard holds ${name}`,
      `${name} is ${policy.interfaces[name].isUp ? 'up' : 'down'}, pinned to [${INTERFACES[name].ip}]`,
    ]),
    ...GROUPS.flatMap((group) =>
      membersOf(policy, group)
        .filter((name) => onOvn.includes(name))
        .map((name) => `pg_${group} holds ${name}`),
    ),
    ...sets.flatMap((name) =>
      addressesOf(policy, name).map((ip) => `${addressSet(name)} lists ${ip}`),
    ),
    ...[...sharingAnAcl.values()].flatMap((rules) => {
      const [rule] = rules;
      const { group, remote } = rule;
      const [direction, port, field] =
        rule.direction === 'ingress' ? ['to', 'outport', 'src'] : ['from', 'inport', 'dst'];
      const peers = sets.includes(remote) ? `$${addressSet(remote)}` : `${remote}/32`;
      const from = remote === 'anywhere' ? '' : `ip4.${field} == ${peers} && `;
      const ports = PORTS.filter((at) => rules.some((each) => portsOf(policy, each).includes(at)));
      const match = `${port} == @pg_${group} && ip4 && ${from}udp && ${ports}`;
      return ports.length > 0 ? [`pg_${group} ${direction}-lport 1002 allow-related ${match}`] : [];
    }),
  ];
}

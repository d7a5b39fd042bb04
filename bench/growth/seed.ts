import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import { ruleCreate } from '@/lib/model/schemas/rules';
import { groupBy } from '@/lib/policy/group-by';
import type { RuleDraft } from '@/lib/policy/normalize-rule';
import { toColumns } from '@/lib/resources/rules/checks';
import type { Runtime } from '@/lib/runtime';
import { combinationOf } from '@/lib/write/listeners/combinations';

import { addProject } from '../support/installation';
import { only, times } from '../support/seed';

export interface Shape {
  projects: number;
  /** These three are of each project. */
  networks: number;
  groups: number;
  interfaces: number;
}

/** The objects of the first project on which the benchmark works. */
export interface Samples {
  projectId: string;
  projectName: string;
  networkId: string;
  /** It holds every interface of its project. */
  baseGroupId: string;
  groupId: string;
  portGroupId: string;
  interfaceId: string;
}

type Row = Record<string, unknown>;

export const RULES_PER_GROUP = 25;
const PORT_GROUPS_PER_GROUP = 0.3;

/** Fills the tables past the outbox, so only a server that starts afterwards knows of it. */
export async function seedInstallation(runtime: Runtime, shape: Shape): Promise<Samples> {
  const projects: ReturnType<typeof projectOf>[] = [];
  for (const name of times(shape.projects, (index) => `team-${index}`)) {
    projects.push(projectOf((await addProject(runtime, name)).projectId, name, shape));
  }
  const [first] = projects as [(typeof projects)[number]];
  for (const table of Object.keys(first.tables)) {
    const rows = projects.flatMap(({ tables }) => tables[table] ?? []);
    await insert(runtime.db, table, rows);
  }
  // Where the default quotas suffice they stay, since each write then counts the project's objects.
  if (shape.projects > 1) await runtime.db.quota.deleteMany();
  // A database that grew over time would have been vacuumed, and have its statistics.
  await runtime.db.$executeRaw`VACUUM ANALYZE`;
  return first.samples;
}

function projectOf(
  project_id: string,
  projectName: string,
  shape: Shape,
): { samples: Samples; tables: Record<string, Row[]> } {
  const named = (count: number, noun: string): { id: string; project_id: string; name: string }[] =>
    times(count, (at) => ({ id: randomUUID(), project_id, name: `${noun}-${at}` }));
  const networks = named(shape.networks, 'network');
  const subnets = named(shape.networks, 'subnet');
  const portGroups = named(Math.round(shape.groups * PORT_GROUPS_PER_GROUP), 'ports');
  const groups = [...named(1, 'base'), ...named(shape.groups - 1, 'service')];
  const [baseGroupId = '', ...services] = groups.map(({ id }) => id);
  const pick = (rows: readonly { id: string }[], at: number): string =>
    rows[at % rows.length]?.id ?? '';
  const serviceAt = (at: number): string => services[at % services.length] ?? '';

  const ports = named(shape.interfaces, 'host').map((row, at) => {
    const [high, low] = [(at + 2) >> 8, (at + 2) & 255];
    const hex = [high, low].map((byte) => byte.toString(16).padStart(2, '0'));
    const security_groups = [baseGroupId, serviceAt(at)].sort();
    return {
      security_groups,
      address: {
        subnet_id: pick(subnets, at),
        ip_address: `10.${at % shape.networks}.${high}.${low}`,
      },
      row: {
        ...row,
        network_id: pick(networks, at),
        mac_address: `fa:16:3e:00:${hex.join(':')}`,
        port_security_enabled: true,
        combination: combinationOf({ project_id, security_groups }),
      },
    };
  });
  const tables = {
    networks: networks.map((row) => ({ ...row, mtu: 1442 })),
    subnets: subnets.map((row, at) => ({
      ...row,
      network_id: pick(networks, at),
      ip_version: 4,
      cidr: `10.${at}.0.0/16`,
      gateway_ip: `10.${at}.0.1`,
      enable_dhcp: true,
      allocation_pools: [{ start: `10.${at}.0.2`, end: `10.${at}.255.254` }],
      host_routes: [],
    })),
    security_groups_port_groups: portGroups,
    security_groups_port_ranges: portGroups.flatMap(({ id }) =>
      [80, 443, 8080].map((port) => ({ port_group_id: id, ...only(port) })),
    ),
    securitygroups: groups,
    securitygrouprules: groups.flatMap(({ id }, at) => {
      const peers = at === 0 ? [] : [serviceAt(at), serviceAt(at + 1), serviceAt(at + 2)];
      const portGroupId = at === 0 ? undefined : pick(portGroups, at);
      return rulesOf(id, peers, portGroupId).map((draft) => ({
        id: randomUUID(),
        project_id,
        security_group_id: id,
        ...toColumns(draft),
      }));
    }),
    interfaces: ports.map(({ row }) => row),
    fixed_ips: ports.map(({ row, address }) => ({ ...address, interface_id: row.id, position: 0 })),
    memberships: ports.flatMap(({ row, security_groups }) =>
      security_groups.map((id) => ({ interface_id: row.id, security_group_id: id })),
    ),
    combinations: [...groupBy(ports, ({ row }) => row.combination)].map(([id, same]) => ({
      id,
      project_id,
      group_ids: same[0].security_groups,
      interface_count: same.length,
    })),
  };
  const samples = {
    projectId: project_id,
    projectName,
    networkId: pick(networks, 0),
    baseGroupId,
    // Far enough apart that what the benchmark adds to one does not reach the others.
    groupId: serviceAt(10),
    portGroupId: pick(portGroups, 5),
    interfaceId: ports[20]?.row.id ?? '',
  };
  return { samples, tables };
}

/** Open egress, a port from each peer group, a port group, and single ports from prefixes. */
function rulesOf(security_group_id: string, peers: string[], portGroupId?: string): RuleDraft[] {
  const ingress = { direction: 'ingress', protocol: 'tcp' };
  const varied = [
    ...['IPv4', 'IPv6'].map((ethertype) => ({ direction: 'egress', ethertype })),
    ...peers.map((id, at) => ({ ...ingress, ...only(5000 + at), remote_group_id: id })),
    ...(portGroupId ? [{ ...ingress, port_group_id: portGroupId }] : []),
  ];
  const plain = times(RULES_PER_GROUP - varied.length, (at) => ({
    ...ingress,
    ...only((portGroupId ? 9000 : 7000) + at),
    remote_ip_prefix: `172.16.${at}.0/24`,
  }));
  return [...varied, ...plain].map((rule) => ruleCreate.parse({ ...rule, security_group_id }));
}

/** Several times as fast as Prisma's `createMany`. */
async function insert(db: Db, table: string, rows: readonly Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).join();
  await db.$executeRawUnsafe(
    `INSERT INTO ${table} (${columns})
     SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1::text::json)`,
    JSON.stringify(rows),
  );
}

import { TARGET_COLUMNS, targetOf } from '@/lib/analysis/policy-targets';
import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, ownedBy, usableBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import { containing, type SearchParams } from '@/lib/model/table-query';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { formatAddress, parseAddress } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { mapInputOf, type MapSubject, viewMap } from './coverage';
import { type Listing, loadListing, ownScopes } from './listing';
import { byLabel } from './matching';
import { type Choice, toChoice } from './rule-editor';
import { type ObjectSummary, summarize, WITH_PROJECT } from './summary';

export interface InterfaceRow extends ObjectSummary {
  network: { id: string; name: string };
  addresses: string[];
  groups: { id: string; name: string }[];
  isFiltered: boolean;
  isMonitored: boolean;
  isEnabled: boolean;
  isQuarantined: boolean;
}

export interface GroupChoice extends Choice {
  stateful: boolean;
  /** The project's own default group. */
  isDefault: boolean;
}

export interface InterfaceChoices {
  networks: { id: string; name: string; port_security_enabled: boolean; subnets: string[] }[];
  groups: GroupChoice[];
}

const QUARANTINE_DENIAL = 'It is in quarantine, so only an operator can change or delete it.';

const named = { select: { id: true, name: true } } as const;
const include = {
  ...WITH_PROJECT,
  network: named,
  fixed_ips: { select: { ip_address: true }, orderBy: { position: 'asc' } },
  memberships: { select: { security_group: named }, orderBy: { security_group: { name: 'asc' } } },
} satisfies Prisma.InterfaceInclude;

export function viewInterfaces(read: Read, params: SearchParams): Promise<Listing<InterfaceRow>> {
  return list(read, params, ownScopes(read.actor));
}

/** The members that the actor may see. */
export function viewMembers(
  read: Read,
  groupId: string,
  params: SearchParams,
): Promise<Listing<InterfaceRow>> {
  const mine = { ...ownedBy(read.actor), memberships: { some: { security_group_id: groupId } } };
  return list(read, params, { mine });
}

export async function viewInterface(read: Read, id: string): Promise<InterfaceRow> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), ...ownedBy(read.actor) };
  const row = await read.db.interface.findFirst({ where, include });
  return present(read, row ?? notFound('Interface', id));
}

/** Over all the groups of an interface that `viewInterface` gave, and the operator rules above them. */
export async function loadInterfacePolicy(read: Read, row: InterfaceRow): Promise<InterfacePolicy> {
  const { id, groups, isFiltered, isMonitored } = row;
  const stored = await read.db.interface.findFirstOrThrow({
    where: { id },
    select: TARGET_COLUMNS,
  });
  return {
    policy: await loadPolicy(read, { security_group_id: { in: groups.map((group) => group.id) } }),
    subject: {
      target: targetOf(stored),
      portSecurity: isFiltered && !isMonitored,
      interfaceId: id,
    },
  };
}

interface InterfacePolicy {
  policy: Policy;
  subject: MapSubject;
}

type Maps = Record<Direction, CaptionedCoverage>;

export async function viewInterfaceCoverage(
  read: Read,
  row: InterfaceRow,
  params: SearchParams = {},
): Promise<Deferred<Maps>> {
  const loaded = await loadInterfacePolicy(read, row);
  return defer(interfaceMaps, { ...loaded, params }, sizeOf(loaded.policy));
}

export const interfaceMaps: Analysis<InterfacePolicy & { params: SearchParams }, Maps> = {
  name: 'interfaceMaps',
  run({ policy, subject, params }) {
    const input = mapInputOf(policy, subject);
    return { ingress: viewMap(input, 'ingress', params), egress: viewMap(input, 'egress', params) };
  },
};

export async function viewInterfaceChoices(
  read: Read,
  projectId: string,
): Promise<InterfaceChoices> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const networks = await db.network.findMany({
    where: { AND: [usableBy(projectId), visibleTo(actor)] },
    include: { subnets: { select: { cidr: true }, orderBy: { ip_version: 'asc' } } },
    orderBy: { name: 'asc' },
  });
  const groups = await db.securityGroup.findMany({
    where: { AND: [usableBy(projectId), visibleTo(actor)], managed_by: null },
    include: WITH_PROJECT,
    orderBy: { name: 'asc' },
  });
  return {
    networks: networks.map(({ id, name, port_security_enabled, subnets }) => ({
      id,
      name,
      port_security_enabled,
      subnets: subnets.map(({ cidr }) => cidr),
    })),
    groups: groups.map((group) => ({
      ...toChoice(group, projectId),
      stateful: group.stateful,
      isDefault: group.project_id === projectId && group.name === DEFAULT_GROUP_NAME,
    })),
  };
}

export function interfacesMatching(q: string): Prisma.InterfaceWhereInput {
  const address = parseAddress(q);
  const ip_address = containing(address ? formatAddress(address) : q);
  return {
    OR: [
      ...byLabel(q),
      { mac_address: containing(q) },
      { fixed_ips: { some: { ip_address } } },
      { address_pairs: { some: { ip_address } } },
    ],
  };
}

function list(
  read: Read,
  params: SearchParams,
  scopes: { mine: Prisma.InterfaceWhereInput },
): Promise<Listing<InterfaceRow>> {
  return loadListing<Prisma.InterfaceWhereInput, InterfaceRow>(read, params, {
    scopes,
    matching: interfacesMatching,
    count: (where) => read.db.interface.count({ where }),
    ids: (window) => read.db.interface.findMany(window),
    rows: async (window) =>
      (await read.db.interface.findMany({ ...window, include })).map((row) => present(read, row)),
  });
}

function present(
  read: Read,
  row: Prisma.InterfaceGetPayload<{ include: typeof include }>,
): InterfaceRow {
  const summary = summarize(read, row);
  const isQuarantined = row.quarantined_at !== null;
  const isHeld = isQuarantined && !isOperator(read.actor);
  return {
    ...summary,
    denial: isHeld ? QUARANTINE_DENIAL : summary.denial,
    network: row.network,
    addresses: row.fixed_ips.map(({ ip_address }) => ip_address),
    groups: row.memberships.map((membership) => membership.security_group),
    isFiltered: row.port_security_enabled,
    isMonitored: row.enforcement_mode === 'monitor',
    isEnabled: row.admin_state_up,
    isQuarantined,
  };
}

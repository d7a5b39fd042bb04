import { operatorFilterOf, rulesOf } from '@/lib/compile/director/meaning';
import { familiesOf, identitiesOf } from '@/lib/compile/openflow/identity';
import type { Prisma } from '@/lib/db/database';
import type { OperatorOrder, Shared } from '@/lib/formats/operator-protocol';
import type { PortPolicy } from '@/lib/formats/port-security';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import {
  containing,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import type { MapInput, RuleCaption } from '@/lib/policy/coverage/captions';
import { describeRule, remoteText } from '@/lib/policy/describe-rule';
import type { Direction, Rule } from '@/lib/policy/rule';
import { placedOn } from '@/lib/resources/common/placement';

/** What a host guards: a manifest that an operator wrote, or an interface that is compiled for it. */
export interface GuardRow {
  id: string;
  kind: 'port_security' | 'interface';
  name: string;
  hostName: string;
}

/** Manifests come first, then interfaces. */
export async function viewGuards(read: Read, params: SearchParams): Promise<TablePage<GuardRow>> {
  authorize(read, 'hosts:manage');
  const query = parseTableQuery(params, ['name']);
  const text = containing(query.q);
  const manifests = await manifestRows(read, { OR: [{ name: text }, { host: { name: text } }] });
  const where = {
    AND: [await onAnyHost(read), { OR: [{ name: text }, { binding: { agent: { name: text } } }] }],
  };
  const total = manifests.length + (await read.db.interface.count({ where }));
  return loadTablePage(query, total, async ({ skip, take }) => {
    const first = manifests.slice(skip, skip + take);
    const window = { skip: Math.max(0, skip - manifests.length), take: take - first.length };
    return [...first, ...(await interfaceRows(read, where, window))];
  });
}

export async function viewGuard(read: Read, id: string): Promise<GuardRow> {
  authorize(read, 'hosts:manage');
  const [manifest] = await manifestRows(read, byId(id));
  const [compiled] = await interfaceRows(read, { ...byId(id), ...(await onAnyHost(read)) });
  return manifest ?? compiled ?? notFound('PortSecurity', id);
}

/** By direction and place in the ACL, as of the agent's last heartbeat. */
export async function viewPacketCounts(
  read: Read,
  hostId: string,
  version: string,
): Promise<Record<string, number>> {
  authorize(read, 'hosts:manage');
  const row = await read.db.agentReport.findUnique({
    where: { host_id: hostId },
    select: { packets: true },
  });
  return (row?.packets as Record<string, Record<string, number>> | null)?.[version] ?? {};
}

export function policyMapInput(
  { policy, operator, shared }: { policy: PortPolicy; operator?: OperatorOrder; shared?: Shared },
  direction: Direction,
): MapInput {
  const above = operator && shared && operatorFilterOf(shared, operator.ruleSet);
  // A port with no address in a family sends and receives nothing in it, whatever its rules say.
  const families = familiesOf(identitiesOf(policy));
  const rules = rulesOf(policy, direction).filter(({ family }) => families.includes(family));
  const captionOf = (rule: Rule): RuleCaption => {
    const index = Number(rule.groupId);
    const isOperators = rule.groupId === operator?.ruleSet;
    const written = policy.acl[direction][index];
    return {
      sentence: describeRule(rule, new Map()),
      description: '',
      groupId: '',
      groupName: isOperators
        ? 'operator rules'
        : written
          ? `${direction} rule ${index + 1}`
          : 'the defaults',
      remote: isOperators ? remoteText(rule.remote, new Map()) : undefined,
      stateless: written?.stateless ?? false,
      href: isOperators ? '/operator-policies' : `#${direction}-rules`,
    };
  };
  return {
    filter: {
      operatorRules: above?.operatorRules.filter(({ family }) => families.includes(family)),
      rules,
      portSecurity: true,
      addresses: above?.addresses ?? new Map(),
    },
    concealed: new Set(),
    names: new Map(),
    captionOf,
  };
}

async function onAnyHost({ db }: Read): Promise<Prisma.InterfaceWhereInput> {
  return placedOn(...(await db.host.findMany({ select: { name: true } })));
}

async function manifestRows(
  { db }: Read,
  where: Prisma.PortSecurityWhereInput,
): Promise<GuardRow[]> {
  const rows = await db.portSecurity.findMany({
    where,
    select: { id: true, name: true, host: { select: { name: true } } },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return rows.map(({ id, name, host }) => ({
    id,
    kind: 'port_security',
    name,
    hostName: host.name,
  }));
}

async function interfaceRows(
  { db }: Read,
  where: Prisma.InterfaceWhereInput,
  window: { skip?: number; take?: number } = {},
): Promise<GuardRow[]> {
  const rows = await db.interface.findMany({
    where,
    ...window,
    include: { binding: { select: { agent: { select: { name: true } } } } },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return rows.map(({ id, name, binding }) => ({
    id,
    kind: 'interface',
    name,
    hostName: binding?.agent?.name ?? '',
  }));
}

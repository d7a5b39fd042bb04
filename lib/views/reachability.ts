import { keyOfTarget, rulesOver, TARGET_COLUMNS, targetOf } from '@/lib/analysis/policy-targets';
import { inForce, LABELS, type Named, named, running } from '@/lib/analysis/running';
import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { isOperator } from '@/lib/auth/permissions';
import { knownAddresses } from '@/lib/explain/known-addresses';
import { authorize, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import { fieldError } from '@/lib/model/errors';
import { isEnforcing } from '@/lib/model/schemas/interfaces';
import { filterText } from '@/lib/model/table-query';
import { describeRule, type Sentence } from '@/lib/policy/describe-rule';
import type { Extent } from '@/lib/policy/evaluator';
import { describeServices, type ServiceSummary } from '@/lib/policy/describe-services';
import { type HolderKind, holderOf } from '@/lib/policy/operator/holder';
import { isShutBy } from '@/lib/policy/operator/policy';
import { type Family, storedPrefix } from '@/lib/policy/prefix';
import { type Involved, matrixOf, rulesBehind } from '@/lib/policy/reachability/matrix';
import {
  INTERNET,
  type Member,
  type Peer,
  peersOf,
  UNFILTERED,
  UNGROUPED,
} from '@/lib/policy/reachability/peers';
import type { Direction, OperatorRule } from '@/lib/policy/rule';
import { combineEdges, DIFFERENCE } from '@/lib/policy/sets/edges';

export interface Party extends Named {
  kind: 'internet' | 'unfiltered' | 'ungrouped' | 'security_group';
  /** The viewer's running interfaces in it that can use an address of the family. */
  memberCount: number;
  stateless: boolean;
}

/** Both are null in a closed cell. */
export interface Cell {
  /** Passes from every sender to every receiver. */
  all: ServiceSummary | null;
  /** Passes besides, for some of them only. */
  some: ServiceSummary | null;
}

export interface CellRule {
  id: string;
  groupId: string;
  groupName: string;
  holder: HolderKind;
  sentence: Sentence;
  isMatched: boolean;
  isOverridden: boolean;
}

export interface Selection extends Record<Direction, CellRule[]> {
  from: Party;
  to: Party;
  cell: Cell | null;
  /** How many more there are than are listed. */
  moreRules: Record<Direction, number>;
}

export interface Reachability {
  family: Family;
  parties: Party[];
  /** A row for each sending party. Null where there are no two interfaces to talk. */
  cells: (Cell | null)[][];
  /** The groups with no member that counts. */
  memberless: Named[];
  selection?: Selection;
}

export interface ReachabilityQuery {
  family: Family;
  /** Keeps the groups whose `project/name` holds any of these comma-separated texts. */
  q: string;
  from?: string;
  to?: string;
  /** How many rules of each side of the selection to list. */
  mostRules?: number;
}

interface ReachabilityInput extends Pick<Read, 'limits'> {
  policy: Policy;
  members: Member[];
  groups: Omit<Party, 'memberCount'>[];
  query: ReachabilityQuery;
}

const NOT_GROUPS = [
  { kind: 'internet', id: INTERNET, name: 'Internet', stateless: false },
  {
    kind: 'unfiltered',
    id: UNFILTERED,
    name: 'Port security off, or monitor mode',
    stateless: false,
  },
  { kind: 'ungrouped', id: UNGROUPED, name: 'In no group', stateless: false },
] as const;

/** Among the actor's running interfaces; for an operator, among all. */
export async function viewReachability(
  read: Read,
  query: ReachabilityQuery,
): Promise<Deferred<Reachability>> {
  authorize(read, 'policy:read');
  const groups = await loadGroups(read, query.q);
  const policy = await loadPolicy(read, { security_group: await inForce(read) });
  const known = { ...policy, addresses: await knownAddresses(read, policy) };
  const members = await loadMembers(read, policy);
  return defer(
    reachability,
    { policy: known, members, groups, query, limits: read.limits },
    sizeOf(known) + members.length ** 2,
  );
}

export const reachability: Analysis<ReachabilityInput, Reachability> = {
  name: 'reachability',
  run: reachabilityOf,
};

function reachabilityOf({
  policy,
  members,
  groups,
  query,
  limits,
}: ReachabilityInput): Reachability {
  const { family } = query;
  const shown = new Set([INTERNET, UNFILTERED, UNGROUPED, ...groups.map(({ id }) => id)]);
  const peers = peersOf({ ...policy, members }, family)
    .map((peer) => ({ ...peer, parties: peer.parties.filter((id) => shown.has(id)) }))
    .filter((peer) => peer.parties.length > 0);

  const counts = countMembers(peers);
  const parties = [...NOT_GROUPS, ...groups]
    .filter(({ id }) => counts.has(id))
    .map((party) => ({
      ...party,
      memberCount: party.id === INTERNET ? 0 : (counts.get(party.id) ?? 0),
    }));
  refuseAbove(
    limits.matrixGroups,
    parties.filter(({ kind }) => kind === 'security_group').length,
    'groups',
  );
  const kinds = peers.filter((peer) => !peer.parties.includes(INTERNET));
  refuseAbove(limits.matrixPeers, kinds.length, 'interfaces that the rules tell apart');

  const matrix = matrixOf(peers);
  const describe = cellDescriber(family);
  const cellAt = (from: Party, to: Party): Cell | null => describe(matrix.get(from.id)?.get(to.id));
  const [from, to] = [query.from, query.to].map((id) => parties.find((party) => party.id === id));
  return {
    family,
    parties,
    cells: parties.map((sender) => parties.map((receiver) => cellAt(sender, receiver))),
    memberless: groups.filter(({ id }) => !counts.has(id)),
    selection: from &&
      to && {
        from,
        to,
        cell: cellAt(from, to),
        ...rulesOf(peers, from, to, policy, query.mostRules),
      },
  };
}

async function loadGroups(read: Read, q: string): Promise<Omit<Party, 'memberCount'>[]> {
  const rows = await read.db.securityGroup.findMany({
    where: isOperator(read.actor) ? {} : { OR: [ownedBy(read.actor), await inForce(read)] },
    select: { ...LABELS, stateful: true },
    orderBy: [{ project: { name: 'asc' } }, { name: 'asc' }, { id: 'asc' }],
  });
  const texts = filterText(q)
    .toLowerCase()
    .split(',')
    .map((text) => text.trim())
    .filter(Boolean);
  return rows
    .map((row) => ({
      ...named(read, row),
      kind: 'security_group' as const,
      stateless: !row.stateful,
    }))
    .filter(({ name, otherProjectName }) => {
      const label = (otherProjectName ? `${otherProjectName}/${name}` : name).toLowerCase();
      return texts.length === 0 || texts.some((text) => label.includes(text));
    });
}

/** Leaves out those that a quarantine has shut. */
async function loadMembers(read: Read, { operatorPolicies }: Policy): Promise<Member[]> {
  const ips = { select: { ip_address: true } };
  const rows = await read.db.interface.findMany({
    where: await running(read),
    select: {
      port_security_enabled: true,
      enforcement_mode: true,
      ...TARGET_COLUMNS,
      fixed_ips: ips,
      address_pairs: ips,
    },
  });
  const lists = new Map<string, readonly OperatorRule[]>();
  const listOf = (row: (typeof rows)[number]): readonly OperatorRule[] | undefined => {
    const target = targetOf(row);
    const key = keyOfTarget(operatorPolicies, target);
    if (!lists.has(key)) lists.set(key, rulesOver(operatorPolicies, target));
    return lists.get(key);
  };
  return rows
    .filter((row) => !isShutBy(targetOf(row)?.quarantine))
    .map((row) => ({
      operatorRules: listOf(row),
      groupIds: row.memberships.map((membership) => membership.security_group_id),
      portSecurity: isEnforcing(row),
      fixed: row.fixed_ips.map(({ ip_address }) => storedPrefix(ip_address)),
      pairs: row.address_pairs.map(({ ip_address }) => storedPrefix(ip_address)),
    }));
}

function countMembers(peers: readonly Peer[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { parties, count } of peers) {
    for (const party of parties) counts.set(party, (counts.get(party) ?? 0) + count);
  }
  return counts;
}

function refuseAbove(limit: number, count: number, what: string): void {
  if (count <= limit) return;
  const message = `The matrix takes up to ${limit} ${what}; this one has ${count}. Filter the groups by name.`;
  throw fieldError('LimitExceeded', 'q', message);
}

/** Equal cells are one object, which is worded once and sent to the browser once. */
function cellDescriber(family: Family): (extent: Extent | undefined) => Cell | null {
  const known = new Map<string, Cell>();
  const summarize = (services: Extent['always']): ServiceSummary | null =>
    services.length > 0 ? describeServices(services, family) : null;
  return (extent) => {
    if (!extent) return null;
    const { always, sometimes } = extent;
    const key = `${always} ${sometimes}`;
    const cell = known.get(key) ?? {
      all: summarize(always),
      some: summarize(combineEdges(sometimes, always, DIFFERENCE)),
    };
    known.set(key, cell);
    return cell;
  };
}

function rulesOf(
  peers: readonly Peer[],
  from: Party,
  to: Party,
  { names }: Policy,
  most = Infinity,
): Omit<Selection, 'from' | 'to' | 'cell'> {
  const present = (involved: Involved[]): CellRule[] =>
    involved
      .toSorted((a, b) => Number(b.isMatched) - Number(a.isMatched))
      .slice(0, most)
      .map(({ rule, isMatched, isOverridden }) => ({
        id: rule.id,
        groupId: rule.groupId,
        groupName: names.get(rule.groupId) ?? '',
        sentence: describeRule(rule, names),
        holder: holderOf(rule),
        isMatched,
        isOverridden,
      }));
  const { egress, ingress } = rulesBehind(peers, from.id, to.id);
  const moreRules = {
    egress: Math.max(egress.length - most, 0),
    ingress: Math.max(ingress.length - most, 0),
  };
  return { egress: present(egress), ingress: present(ingress), moreRules };
}

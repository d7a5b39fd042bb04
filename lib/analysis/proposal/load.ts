import { loadPolicy } from '@/lib/analysis/visible-policy';
import type { Db } from '@/lib/db/database';
import { describeConversation } from '@/lib/formats/traffic-wording';
import { authorize, byId, notFound, ownedBy, usableBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { loadMembers, prefixesOfList, sourcesAmong } from '@/lib/model/load-remotes';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { ShownConversation } from '@/lib/model/schemas/traffic';
import type { Names } from '@/lib/policy/describe-rule';
import { nameOf } from '@/lib/policy/name-of';
import { portSet, type PortSet } from '@/lib/policy/port-set';
import { remoteKey } from '@/lib/policy/rule';
import type { PeerGroup } from '@/lib/policy/traffic/choose-remotes';
import type { ProposalInput } from '@/lib/policy/traffic/propose';
import type { Need } from '@/lib/policy/traffic/propose';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';
import { presentConversations } from '@/lib/traffic/present';
import { loadConversations, type TrafficFilters } from '@/lib/traffic/read';
import { type ConversationRow, toConversation } from '@/lib/traffic/stored';
import { type LackingRow, thoseLackingRules } from './lacking';

export interface RecordedNeed extends Need {
  interfaceId: string;
  text: string;
}

/** It holds other projects' addresses: keep it on the server. */
export interface ProposalSource extends ProposalInput<RecordedNeed> {
  groupName: string;
  /** Those in the group's own project. */
  members: number;
  names: Names;
  /** Every name that a new port group must not take, and the ports of those that may be used again. */
  portGroups: { id: string; name: string; ports: PortSet | undefined }[];
  isPartial: boolean;
}

const MOST = { read: 20_000, needs: 5000, noise: 1000 };

/** What the group's members in its own project sent and received in monitor mode, and no rule decides now. */
export async function loadProposalSource(
  read: Read,
  groupId: string,
  since?: Date,
): Promise<ProposalSource> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const group = await db.securityGroup.findFirst({
    where: { ...byId(groupId), ...ownedBy(actor) },
  });
  if (!group) notFound('Security group', groupId);
  const { id, project_id } = group;

  const filters = { security_group_id: id, project_id, since };
  // Under a stateless group, what a rule allows may still lack the rule for its replies.
  const verdict = group.stateful ? 'would_drop' : undefined;
  const answered = await loadConversations(
    read,
    { ...filters, verdict, is_answered: true },
    MOST.read,
  );
  const lacking = await thoseLackingRules(read, answered);
  const needs = lacking.slice(0, MOST.needs);
  const remotes = [...new Set(needs.map(({ remote }) => remote))];
  // Apart, so that noise never takes the place of what can be proposed, nor hides that its peers scanned.
  const noise = [
    ...(await loadNoise(read, filters, MOST.noise)),
    ...(await loadNoise(read, { ...filters, remotes }, MOST.needs)),
  ];
  const rows: LackingRow[] = [
    ...new Map([...needs, ...noise].map((row) => [row.id, row])).values(),
  ];
  const shown = await presentConversations(read, rows);

  const policy = await loadPolicy(read, { security_group_id: id });
  // The operator's block lists stay behind: the source may be copied to a thread.
  const named = new Set(policy.rules.map(({ remote }) => remoteKey(remote)));
  const peers = rows.length > 0 ? await loadPeerGroups(db, project_id) : [];
  const portGroups = await db.portGroup.findMany({
    where: { project_id },
    include: { ranges: true, shares: { take: 1 } },
  });
  return {
    needs: rows.map((row, at) => ({
      ...toConversation(row),
      isAnswered: row.is_answered,
      areRepliesDecided: row.areRepliesDecided,
      interfaceId: row.interface_id,
      connections: row.connections,
      text: describeConversation(shown[at] as ShownConversation, Date.now()),
    })),
    groups: peers,
    filter: {
      // What a concealed group admits already would tell of its addresses.
      rules: policy.rules.filter(({ remote }) => !policy.concealed.has(remoteKey(remote))),
      addresses: new Map([
        ...[...policy.addresses].filter(([remoteId]) => named.has(remoteId)),
        ...peers.map(({ remote, prefixes }) => [remote.id, prefixes] as const),
      ]),
      portSecurity: true,
    },
    isStateful: group.stateful,
    mostRanges: read.limits.portGroupRanges,
    groupName: nameOf(group),
    members: await db.membership.count({
      where: { security_group_id: id, interface: { project_id } },
    }),
    names: new Map([
      ...peers.map(({ remote, name }) => [remote.id, name] as const),
      ...portGroups.map((each) => [each.id, nameOf(each)] as const),
    ]),
    portGroups: portGroups.map(({ id, name, ranges, managed_by, shares }) => ({
      id,
      name,
      ports: managed_by || shares.length > 0 ? undefined : portSet(ranges.map(toRange)),
    })),
    isPartial: answered.length === MOST.read || lacking.length > MOST.needs,
  };
}

async function loadNoise(
  read: Read,
  filters: TrafficFilters,
  limit: number,
): Promise<ConversationRow[]> {
  const scans = await loadConversations(read, { ...filters, shape: 'scan' }, limit);
  const unanswered = await loadConversations(
    read,
    { ...filters, verdict: 'would_drop', is_answered: false },
    limit,
  );
  return [...scans, ...(await thoseLackingRules(read, unanswered))];
}

/** The groups whose addresses the project may learn. The narrower kinds come first, and win a tie. */
async function loadPeerGroups(
  db: Db,
  projectId: string,
): Promise<(PeerGroup & { name: string })[]> {
  const orderBy = [{ name: 'asc' as const }, { id: 'asc' as const }];
  const groups = await db.securityGroup.findMany({ where: usableBy(projectId), orderBy });
  const lists = await db.addressGroup.findMany({ where: usableBy(projectId), orderBy });
  const members = await loadMembers(
    db,
    groups.map(({ id }) => id),
  );
  const isDefault = ({ name }: { name: string }): number => Number(name === DEFAULT_GROUP_NAME);
  return [
    ...groups
      .sort((a, b) => isDefault(a) - isDefault(b))
      .flatMap((group) => {
        const { addresses = [], projectIds = [] } = members.get(group.id) ?? {};
        if (projectIds.some((other) => other !== projectId)) return [];
        return {
          remote: { kind: 'group', id: group.id } as const,
          name: nameOf(group),
          prefixes: sourcesAmong(addresses),
        };
      }),
    ...lists.map((list) => ({
      remote: { kind: 'address-group', id: list.id } as const,
      name: nameOf(list),
      prefixes: prefixesOfList(list.id, list.addresses),
    })),
  ];
}

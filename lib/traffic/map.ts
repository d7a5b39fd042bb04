import { isOperator } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import { loadNamedObjects, namesKnownTo } from '@/lib/model/named-objects';
import type { TrafficMap } from '@/lib/model/schemas/traffic';
import { groupBy } from '@/lib/policy/group-by';
import { isPrivate } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import { sumOf } from '@/lib/policy/sum-of';
import { describeService, type TrafficVerdict } from '@/lib/policy/traffic/conversation';
import { type Ends, type End, loadEnds } from './peers';
import { countedSince, loadConversations, type TrafficFilters } from './read';
import { type ConversationRow, toConversation } from './stored';

type Link = TrafficMap['links'][number];
type Talker = Link['from'];

const CONVERSATIONS_DRAWN = 2000;
const SERVICES_NAMED = 20;

const STRANGERS = {
  private: { key: 'private', kind: 'private', name: 'Other private addresses' },
  internet: { key: 'internet', kind: 'internet', name: 'The internet' },
} as const;

/** Which groups talk to which. Interfaces that are in the same groups stand together. */
export async function mapTraffic(read: Read, filters: TrafficFilters): Promise<TrafficMap> {
  const found = await loadConversations(read, filters, CONVERSATIONS_DRAWN + 1);
  const drawn = found.slice(0, CONVERSATIONS_DRAWN);
  const received = await loadReceived(read, drawn, filters);
  const rows = await countedSince(read.db, [...drawn, ...received.rows], filters.since);
  const ends = await loadEnds(read, rows);
  const known = [
    ...new Set(rows.flatMap((row) => [ends.own(row) ?? [], ends.peer(row) ?? []].flat())),
  ];
  const talkerOf = await loadTalkers(read, known);

  const isOverruled = overruledAmong(rows, ends);
  const seen = rows.flatMap((row) => {
    const [own, peer] = [ends.own(row), ends.peer(row)];
    if (!own || isOverruled(row)) return [];
    const conversation = toConversation(row);
    const far = peer
      ? talkerOf(peer)
      : STRANGERS[isPrivate(conversation.remote) ? 'private' : 'internet'];
    const [from, to] = row.direction === 'ingress' ? [far, talkerOf(own)] : [talkerOf(own), far];
    return { ...row, from, to, service: describeService(conversation) };
  });

  const links = Array.from(
    groupBy(seen, ({ from, to, verdict }) => `${from.key} ${to.key} ${verdict}`).values(),
    (same): Link => {
      const [{ from, to, verdict }] = same;
      const services = Array.from(
        groupBy(same, ({ service }) => service),
        ([service, alike]) => {
          const byEnd = Array.from(groupBy(alike, ({ direction }) => direction).values(), (at) =>
            sumOf(at, ({ connections }) => connections),
          );
          // A dropped connection is recorded at one end only.
          return {
            service,
            connections: verdict === 'dropped' ? sumOf(byEnd, Number) : Math.max(...byEnd),
          };
        },
      );
      services.sort((a, b) => b.connections - a.connections);
      return {
        from,
        to,
        verdict: verdict as TrafficVerdict,
        connections: sumOf(services, ({ connections }) => connections),
        services: services.slice(0, SERVICES_NAMED).map(({ service }) => service),
      };
    },
  );
  return {
    links: links.sort((a, b) => b.connections - a.connections),
    is_partial: found.length > drawn.length || received.isPartial,
  };
}

/** Where only the receiver's record tells what became of a connection, a filter that keeps its sender's must keep that too. */
async function loadReceived(
  read: Read,
  rows: readonly ConversationRow[],
  { interface_id, security_group_id, direction, remote_ip, ...filters }: TrafficFilters,
): Promise<{ rows: ConversationRow[]; isPartial: boolean }> {
  const none = { rows: [], isPartial: false };
  if (!interface_id && !security_group_id && !direction && !remote_ip) return none;
  const sent = rows.filter((row) => row.direction === 'egress' && row.verdict === 'allowed');
  const ends = await loadEnds(read, sent);
  const open = sent.flatMap((row) => {
    const peer = ends.peer(row);
    return peer && needsReceiver(row, peer) ? { row, peer } : [];
  });
  if (open.length === 0) return none;

  const senders = await read.db.fixedIp.findMany({
    where: { interface_id: { in: [...new Set(open.map(({ row }) => row.interface_id))] } },
  });
  const found = await loadConversations(
    read,
    {
      ...filters,
      direction: 'ingress',
      interface_ids: open.map(({ peer }) => peer.id),
      remotes: senders.map(({ ip_address }) => ip_address),
    },
    CONVERSATIONS_DRAWN,
  );
  const farEnds = await loadEnds(read, found);
  const wanted = new Set(open.map(({ row, peer }) => keyOf(row, peer.id, row.interface_id)));
  const held = new Set(rows.map(({ id }) => id));
  return {
    rows: found.filter(
      (row) => !held.has(row.id) && wanted.has(keyOf(row, row.interface_id, farEnds.peer(row)?.id)),
    ),
    isPartial: found.length === CONVERSATIONS_DRAWN,
  };
}

function needsReceiver(sent: ConversationRow, receiver: End): boolean {
  return !sent.is_answered || receiver.enforcement_mode === 'monitor';
}

function keyOf(row: ConversationRow, at: string, peer: string | undefined): string {
  return [at, peer, row.protocol, row.place].join();
}

/** A connection that one end allows is not drawn as allowed where the other end stops it, or would. */
function overruledAmong(
  rows: readonly ConversationRow[],
  ends: Ends,
): (row: ConversationRow) => boolean {
  const passed = groupBy(
    rows.filter(({ verdict }) => verdict !== 'dropped'),
    (row) => row.direction + keyOf(row, row.interface_id, ends.peer(row)?.id),
  );
  const isDoubted = ({ verdict }: ConversationRow): boolean => verdict === 'would_drop';
  return (row) => {
    const peer = ends.peer(row);
    if (!peer || row.verdict !== 'allowed') return false;
    const key = keyOf(row, peer.id, row.interface_id);
    if (row.direction === 'egress')
      return needsReceiver(row, peer) || !!passed.get('ingress' + key)?.some(isDoubted);
    // Only the sender's latest counts, since it may have been given its rule by now.
    const [latest] = passed.get('egress' + key) ?? [];
    return !!latest && isDoubted(latest);
  };
}

async function loadTalkers(
  { db, actor }: Read,
  ends: readonly End[],
): Promise<(end: End) => Talker> {
  const objects = await loadNamedObjects(
    db,
    ends.flatMap((end) => [end.project_id, ...end.group_ids]),
  );
  const names = namesKnownTo(objects, isOperator(actor) ? undefined : actor.projectId);
  return remembered(({ project_id, group_ids }: End): Talker => {
    const groups = group_ids
      .map((id) => names.get(id) ?? "another project's group")
      .sort()
      .join(' + ');
    const project = project_id === actor.projectId ? '' : `${names.get(project_id)}/`;
    return {
      key: [project_id, ...group_ids].join(),
      kind: 'groups',
      name: project + (groups || 'No group'),
    };
  });
}

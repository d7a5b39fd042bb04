import type { Read } from '@/lib/model/context';
import { Pace } from '@/lib/model/pace';
import type { ShownConversation } from '@/lib/model/schemas/traffic';
import { nameOf } from '@/lib/policy/name-of';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { protocolName } from '@/lib/policy/protocol';
import { describeService, serviceOf, type TrafficVerdict } from '@/lib/policy/traffic/conversation';
import { loadDeciders } from './deciders';
import { type Ends, loadEnds } from './peers';
import { type ConversationRow, toConversation } from './stored';

export async function presentConversations(
  read: Pick<Read, 'db' | 'actor'>,
  rows: readonly ConversationRow[],
): Promise<ShownConversation[]> {
  const ends = await loadEnds(read, rows);
  const deciderOf = await loadDeciders(read, rows);
  return new Pace().map(rows, (row) => present(row, ends, deciderOf(row)));
}

function present(
  row: ConversationRow,
  ends: Ends,
  decided_by: ShownConversation['decided_by'],
): ShownConversation {
  const [own, peer] = [ends.own(row), ends.peer(row)];
  const conversation = toConversation(row);
  const service = row.place === null ? undefined : serviceOf(conversation);
  return {
    interface_id: row.interface_id,
    interface_name: nameOf({ id: row.interface_id, name: own?.name ?? '' }),
    direction: conversation.direction,
    protocol: row.protocol === null ? null : protocolName(row.protocol),
    remote_ip: formatHostOrPrefix(conversation.remote),
    remote_interface: peer ? { id: peer.id, name: nameOf(peer) } : null,
    port: service && 'port' in service ? (service.port ?? null) : null,
    ...(service && 'type' in service && { icmp_type: service.type, icmp_code: service.code }),
    shape: conversation.shape,
    service: describeService(conversation),
    verdict: row.verdict as TrafficVerdict,
    is_answered: row.is_answered,
    connections: row.connections,
    first_seen: row.first_seen.toISOString(),
    last_seen: row.last_seen.toISOString(),
    rule_ids: row.rule_ids,
    decided_by,
  };
}

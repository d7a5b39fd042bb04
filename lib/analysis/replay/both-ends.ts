import type { Read } from '@/lib/model/context';
import { groupBy } from '@/lib/policy/group-by';
import { sumOf } from '@/lib/policy/sum-of';
import { loadEnds } from '@/lib/traffic/peers';
import type { ConversationRow } from '@/lib/traffic/stored';

/**
 * A connection that passed between two interfaces has a row at each. This keeps the end that counted
 * more, with the later time of the two. Takes and gives the most recent first.
 */
export async function oneEndOfEach(
  read: Pick<Read, 'db' | 'actor'>,
  rows: ConversationRow[],
): Promise<ConversationRow[]> {
  if (new Set(rows.map(({ direction }) => direction)).size < 2) return rows;
  const ends = await loadEnds(read, rows);
  const keyOf = (row: ConversationRow): string => {
    const peer = row.shape === 'single' && ends.peer(row);
    if (!peer) return row.id;
    const pair = isReceived(row) ? [peer.id, row.interface_id] : [row.interface_id, peer.id];
    return [...pair, row.remote.includes(':'), row.protocol, row.place].join();
  };
  return [...groupBy(rows, keyOf).values()]
    .flatMap((same) => {
      const [received, sent] = [same.filter(isReceived), same.filter((row) => !isReceived(row))];
      if (received.length === 0 || sent.length === 0) return same;
      const kept = connectionsIn(sent) > connectionsIn(received) ? sent : received;
      return kept.map((row, at) => (at === 0 ? { ...row, last_seen: same[0].last_seen } : row));
    })
    .sort((a, b) => b.last_seen.getTime() - a.last_seen.getTime());
}

function isReceived({ direction }: ConversationRow): boolean {
  return direction === 'ingress';
}

function connectionsIn(rows: readonly ConversationRow[]): number {
  return sumOf(rows, ({ connections }) => connections);
}

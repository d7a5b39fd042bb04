import type { Direction } from '@/lib/policy/rule';
import type { TrafficVerdict } from '@/lib/policy/traffic/conversation';
import { relativeTime } from './relative-time';

interface Worded {
  interface_name: string;
  direction: Direction;
  remote_ip: string;
  remote_interface: { name: string } | null;
  service: string;
  connections: number;
  last_seen: string;
}

export const VERDICT_LABELS: Record<TrafficVerdict, string> = {
  allowed: 'Allowed',
  dropped: 'Dropped',
  would_drop: 'Would drop',
};

export type Decider = { kind: 'operator_policy'; name: string } | { kind: 'quarantine' };

/** Empty where the security groups decided. */
export function describeDecider(decider: Decider | null): string {
  if (!decider) return '';
  return decider.kind === 'quarantine' ? 'quarantine' : `policy ${decider.name}`;
}

/** The client, then the server. */
export function endsOf({
  interface_name,
  direction,
  remote_ip,
  remote_interface,
}: Worded): [string, string] {
  const peer = remote_interface?.name ?? remote_ip;
  return direction === 'ingress' ? [peer, interface_name] : [interface_name, peer];
}

/** As in "app-1 to db-1 on TCP 5432, 1,204 connections, last 3 minutes ago". */
export function describeConversation(row: Worded, now: number): string {
  const [from, to] = endsOf(row);
  const count =
    row.connections === 0
      ? 'an older connection'
      : `${row.connections.toLocaleString('en')} ${row.connections === 1 ? 'connection' : 'connections'}`;
  const age = relativeTime(new Date(row.last_seen), now);
  const place = row.direction === 'egress' && row.remote_interface ? ` (as it leaves ${from})` : '';
  return `${from} to ${to} on ${row.service}${place}, ${count}, last ${age === 'just now' ? 'seen just now' : age}`;
}

export function describeGap(gap: {
  kind: string;
  missing?: string;
  count?: number;
  is_counted?: boolean;
}): string {
  const { kind, missing, count = 0, is_counted } = gap;
  if (kind !== 'lost') return missing === 'all' ? 'not watched' : `${missing} traffic not watched`;
  if (count === 0) return 'some connections may have been missed';
  return `${is_counted ? '' : 'at least '}${count.toLocaleString('en')} packets or connections not recorded`;
}

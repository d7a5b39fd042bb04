import type { PortRange } from '@/lib/policy/port-set';
import { hostPrefix, type Prefix } from '@/lib/policy/prefix';
import { type Direction, toRule } from '@/lib/policy/rule';

import type { Change } from '../context';
import { netChanges, statesOf } from './changed';
import { changedRemotes, movedAddresses } from './moved-addresses';

/** Where a write can be felt by an interface that it did not change: at these ports or addresses. */
export interface Reach {
  /** Of the rules that changed. */
  directions: Direction[];
  /** Spans the ports of those rules. */
  ports?: PortRange;
  /** The groups whose addresses may have changed. */
  remoteIds: string[];
  /** Those that moved, and one of each changed rule's prefix: its map shows the rules that hold it. */
  addresses: Prefix[];
}

/**
 * Undefined where the changes alone do not tell: when a port group or a security group changes, or a
 * rule that has no port range, or whose remote is a group, since its map needs that group's addresses.
 */
export function reachOf(changes: readonly Change[]): Reach | undefined {
  if (changes.some(({ kind }) => kind === 'port_group' || kind === 'security_group')) return;
  const directions = new Set<Direction>();
  const addresses = movedAddresses(changes);
  let ports: PortRange | undefined;
  for (const stored of netChanges(changes, 'rule').flatMap(statesOf)) {
    const { direction, selector, remote } = toRule(stored);
    const range = selector.kind === 'ports' && !selector.portGroupId && selector.ports[0];
    if (!range || 'id' in remote) return;
    const { min, max } = ports ?? range;
    ports = { min: Math.min(min, range.min), max: Math.max(max, range.max) };
    directions.add(direction);
    if (remote.kind === 'prefix') addresses.push(hostPrefix(remote.prefix));
  }
  return { directions: [...directions], ports, remoteIds: [...changedRemotes(changes)], addresses };
}

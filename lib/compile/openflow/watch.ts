import type { PortPolicy } from '@/lib/formats/port-security';

import { fingerprint } from './cookie';
import type { Flow } from './flow';
import { ADMIT, PRIORITY, TABLE } from './pipeline';

const TABLES = [TABLE.ingress, TABLE.egress];

/** Each lies just above its guard's own drop, so it changes no verdict. */
export function reportingFlows(id: number, isTracked: boolean): Flow[] {
  // Under stateless rules conntrack knows no connection, and takes a dropped reply for invalid.
  const connection = isTracked ? (['-rpl', '-inv'] as const) : (['-rpl'] as const);
  return TABLES.map((table) => ({
    table,
    priority: PRIORITY.reportedDrop,
    match: { reg6: id, connection },
    actions: [{ kind: 'report', id }],
  }));
}

/** Any change of the rules changes the mark, so no connection outlives the rules that it was marked under. */
export function markOf({ acl }: PortPolicy): number {
  return fingerprint(JSON.stringify(acl)) || 1;
}

/** Pass the connections that the agent has turned round, and found admitted. */
export function turnedFlows(id: number, policy: PortPolicy): Flow[] {
  return TABLES.map((table) => ({
    table,
    priority: PRIORITY.turned,
    match: { reg6: id, connection: ['+trk', '+est', '-inv'], connectionMark: markOf(policy) },
    actions: ADMIT,
  }));
}

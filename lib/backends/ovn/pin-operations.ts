import { z } from 'zod';

import { encodeList, NOTE } from '@/lib/compile/ovn/adopted';
import type { DesiredRow } from '@/lib/compile/ovn/rows';
import { type Operation, Operations } from '@/lib/ovsdb';

import { type LiveRow, type LiveRows, NORTHBOUND_TABLES } from './northbound';

const ops = new Operations(NORTHBOUND_TABLES);
const entries = z.array(z.string());

/**
 * What must go with a change to a note: pinning its port, or giving the port back. The owner's value
 * is saved in the transaction that replaces it, so neither an outage nor a restart can lose it.
 */
export function pinOperations(live: LiveRows, wanted?: DesiredRow, note?: LiveRow): Operation[] {
  const uuid = wanted ? wanted.labels[NOTE.port] : note?.external_ids.get(NOTE.port);
  const port = uuid && live.table('Logical_Switch_Port').get(uuid);
  if (!port) return [];

  const present = encodeList(port.port_security);
  const hasLostNote = !note && present === wanted?.labels[NOTE.pin];
  const former =
    (hasLostNote && wanted.labels[NOTE.recorded]) ||
    encodeList(ownersPortSecurity(port.port_security, note));
  const target = wanted?.labels[NOTE.pin] ?? former;

  const operations: Operation[] = [];
  if (target !== present) {
    const port_security = decodeList(target) ?? [];
    operations.push(ops.update('Logical_Switch_Port', uuid, { port_security }));
  }
  if (wanted && note?.external_ids.get(NOTE.former) !== former) {
    const external_ids = { set: { [NOTE.former]: former } };
    operations.push(ops.mutate('Address_Set', wanted.uuid, { external_ids }));
  }
  if (operations.length === 0) return [];
  const unchanged = ops.wait('Logical_Switch_Port', [
    ['_uuid', '==', uuid],
    ['port_security', '==', [...port.port_security]],
  ]);
  return [unchanged, ...operations];
}

/** A value that is not the one we wrote is the owner's latest word. */
export function ownersPortSecurity(present: ReadonlySet<string>, note?: LiveRow): string[] {
  const isOurs = note?.external_ids.get(NOTE.pin) === encodeList(present);
  return (isOurs && decodeList(note.external_ids.get(NOTE.former))) || [...present];
}

function decodeList(text = ''): string[] | undefined {
  try {
    return [...new Set(entries.parse(JSON.parse(text)))];
  } catch {
    return undefined;
  }
}

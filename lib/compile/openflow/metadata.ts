import { isAlike, type Listener } from '@/lib/formats/metadata-listener';
import { storedPrefix } from '@/lib/policy/prefix';
import { TCP } from '@/lib/policy/protocol';

import type { Flow } from './flow';
import type { Match } from './match';
import { ADMIT, PRIORITY, type Attachment, setStage, STAGE, TABLE, TRACKED } from './pipeline';

/** Part of a guard: its guest may connect to the bridge's listeners, and may not pose as one. */
export function* listenerAccess(
  { id, ofport }: Attachment,
  listeners: readonly Listener[],
  { mayConnect }: { mayConnect: boolean },
): Generator<Flow> {
  for (const listener of listeners) {
    const source = storedPrefix(listener.address);
    const { family } = source;
    // An address pair may well cover the listener's address.
    yield drop(PRIORITY.listenerFence, { inPort: ofport, ip: { family, source } });
    if (family === 4)
      yield drop(PRIORITY.listenerFence, { inPort: ofport, arp: { sender: source } });
    if (!mayConnect) continue;

    const place = { table: TABLE.egress, priority: PRIORITY.metadata };
    const request = { protocol: TCP, destination: source, destinationPort: listener.port };
    yield {
      ...place,
      match: { reg6: id, reg7: STAGE.egress, ip: { family, ...request } },
      actions: [setStage(STAGE.egress + TRACKED), { kind: 'track', zone: id, table: TABLE.egress }],
    };
    yield {
      ...place,
      match: { reg6: id, connection: ['+trk', '-inv'], ip: { family, original: request } },
      actions: ADMIT,
    };
  }
}

/** Leaves a listener to the guarded ports of its own bridge, since only their addresses are proof. */
export function* listenerFences(bridge: string, all: readonly Listener[]): Generator<Flow> {
  const own = all.filter((listener) => listener.bridge === bridge);
  // An IP stack takes packets for any of its addresses on any of its devices.
  const neighbours = all.filter(
    (other) =>
      !own.some((listener) => isAlike(listener, other)) &&
      (!other.namespace || own.some(({ namespace }) => namespace === other.namespace)),
  );
  for (const listener of own) yield* fence(listener, PRIORITY.unguardedCaller, PRIORITY.strayReply);
  for (const other of neighbours) {
    yield* fence(other, PRIORITY.listenerFence, PRIORITY.listenerFence);
  }
}

function fence({ address, port }: Listener, requests: number, replies: number): Flow[] {
  const host = storedPrefix(address);
  const tcp = { family: host.family, protocol: TCP };
  return [
    drop(requests, { ip: { ...tcp, destination: host, destinationPort: port } }),
    // A fragment shows no ports.
    drop(requests, { ip: { ...tcp, destination: host, fragment: 'yes' } }),
    drop(replies, { ip: { ...tcp, source: host, sourcePort: port } }),
  ];
}

function drop(priority: number, match: Match): Flow {
  return { table: TABLE.ports, priority, match: { reg7: STAGE.arrived, ...match }, actions: [] };
}

import { randomBytes, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

import { OBJECT_IDS, SHARED_IDS } from '@/lib/compile/openflow/cookie';
import { checkValue } from '@/lib/formats/documents';
import { NOTHING_SHARED, type Shared } from '@/lib/formats/operator-protocol';
import type { PortSecurity } from '@/lib/formats/port-security';
import { restoreUserData } from '@/lib/formats/port-security/instance';

import type { HostObject, ManagedSet, TapSelector } from '../types';
import { withTrackingStart } from './newly-tracked';
import {
  type HostState,
  managedSetSchema,
  type MetadataSettings,
  type StoredObject,
} from './schema';

export class StaleGenerationError extends Error {
  override readonly name = 'StaleGenerationError';

  constructor(
    readonly offered: number,
    readonly stored: number,
  ) {
    super(`The server sent generation ${offered}, and this host already has ${stored}.`);
  }
}

const REMOVED = 'The server no longer has this interface here, so its TAP is kept shut.';

export function withManagedSet(state: HostState, given: ManagedSet): HostState {
  const checked = checkValue(managedSetSchema, given);
  if (!checked.ok) {
    const [{ field, message } = { field: '', message: '' }] = checked.problems;
    throw new Error(`The server sent objects that this agent cannot read: ${field}: ${message}`);
  }
  const { objects, shared = NOTHING_SHARED, closedBridges, ...managed } = checked.value;
  const stored = state.managed;
  if (stored?.installation === managed.installation && managed.generation < stored.generation) {
    throw new StaleGenerationError(managed.generation, stored.generation);
  }

  const ids = new IdAllocator(state);
  const former = state.objects.filter(({ origin }) => origin === 'server');
  const byKey = new Map(former.map((object) => [keyOf(object), object]));
  const current = objects.map((object) => {
    const held = byKey.get(keyOf(object));
    return ids.store(withTrackingStart({ ...object, origin: 'server' }, held, Date.now()), held);
  });
  const names = new Set(objects.map(({ name }) => name));
  const keys = new Set(objects.map(keyOf));
  const left = former
    .filter((object) => !keys.has(keyOf(object)) && object.whenRemoved !== 'release')
    .map(({ name, bridge, port, id }): StoredObject => {
      // An object that moved leaves its old TAP behind, which needs a name of its own.
      const ownName = names.has(name) ? `${name}.${id}` : name;
      const guard = { kind: 'shut', reason: REMOVED } as const;
      return { name: ownName, bridge, port, guard, origin: 'server', id, removed: true };
    });
  const local = state.objects.filter(({ origin }) => origin === 'local');
  const released = former.filter((at) => at.whenRemoved === 'release' && !names.has(at.name));
  const next = { ...withShared(state, shared), managed, lastObjectId: ids.last };
  return withReleased(
    withClosedBridges({ ...next, objects: [...local, ...current, ...left] }, closedBridges),
    released,
  );
}

/** Each keeps its id for as long as its name is sent, and stays the same object while it is unchanged. */
function withShared(
  { shared: former, ...state }: HostState,
  { ruleSets, lists }: Shared,
): HostState {
  if (ruleSets.length === 0) return state;
  const taken = new Set(
    [...(former?.ruleSets ?? []), ...(former?.lists ?? [])].map(({ id }) => id),
  );
  let last = SHARED_IDS.first - 1;
  const nextId = (): number => {
    do last++;
    while (taken.has(last));
    if (last > SHARED_IDS.last) throw new Error('This host has too many sets of operator rules.');
    return last;
  };
  const store = <Item extends { name: string }>(
    items: Item[],
    held: (Item & { id: number })[] = [],
  ): typeof held => {
    const byName = new Map(held.map((item) => [item.name, item]));
    return items.map((item) => {
      const before = byName.get(item.name);
      const stored = { ...item, id: before?.id ?? nextId() };
      return before && isDeepStrictEqual(before, stored) ? before : stored;
    });
  };
  return {
    ...state,
    shared: { ruleSets: store(ruleSets, former?.ruleSets), lists: store(lists, former?.lists) },
  };
}

function withClosedBridges(state: HostState, names: readonly string[] | undefined): HostState {
  const { closed = [] } = state;
  if (!names || names.length + closed.length === 0) return state;
  const listed = names.map((name) => {
    const { isUnmapped, ...known } = closed.find((bridge) => bridge.name === name) ?? { name };
    return known;
  });
  const unmapped = closed
    .filter(({ name }) => !names.includes(name))
    .map((bridge) => ({ ...bridge, isUnmapped: true as const }));
  return { ...state, closed: [...listed, ...unmapped] };
}

/** A port whose guard an operator takes away is meant to pass, on a closed bridge too. */
export function withReleased(
  state: HostState,
  ports: readonly { bridge: string; port: TapSelector }[],
): HostState {
  if (!state.closed) return state;
  const closed = state.closed.map((bridge) => {
    const own = ports.flatMap((at) => (at.bridge === bridge.name ? at.port : []));
    return own.length > 0
      ? { ...bridge, releasing: [...(bridge.releasing ?? []), ...own] }
      : bridge;
  });
  return { ...state, closed };
}

/** Keeps ports shut as if the server had removed their objects. */
export function withShutPorts(
  state: HostState,
  ports: readonly Pick<HostObject, 'name' | 'bridge' | 'port'>[],
): HostState {
  const ids = new IdAllocator(state);
  const guard = { kind: 'shut', reason: 'It never had a guard, so it is kept shut.' } as const;
  const added = ports.map((port) =>
    ids.store({ ...port, guard, origin: 'server', removed: true }, undefined),
  );
  return { ...state, lastObjectId: ids.last, objects: [...state.objects, ...added] };
}

/** Adds or replaces local objects. They come last in `objects`, in the order given. */
export function withManifests(state: HostState, manifests: readonly PortSecurity[]): HostState {
  const ids = new IdAllocator(state);
  const applied = manifests.map(({ metadata: { name, ...notes }, spec }) => {
    const { tap, bridge, instance, ...policy } = spec;
    const guard = { kind: 'filter', policy } as const;
    const object = { origin: 'local', name, bridge, port: { tap }, guard, notes } as const;
    const former = findLocal(state, name);
    const served = instance && { instance: restoreUserData(instance, former?.instance) };
    return ids.store({ ...object, uid: former?.uid ?? randomUUID(), ...served }, former);
  });
  const replaced = new Set(applied.map(({ id }) => id));
  const others = state.objects.filter(({ id }) => !replaced.has(id));
  return { ...state, lastObjectId: ids.last, objects: [...others, ...applied] };
}

export function withMetadata(
  { metadata, ...state }: HostState,
  wanted: Omit<MetadataSettings, 'tokenKey'>,
): HostState {
  if (wanted.listeners.length === 0) return state;
  const tokenKey = metadata?.tokenKey ?? randomBytes(32).toString('base64url');
  return { ...state, metadata: { ...wanted, tokenKey } };
}

export function withoutObjects(state: HostState, gone: readonly StoredObject[]): HostState {
  const objects = state.objects.filter((object) => !gone.includes(object));
  return withReleased({ ...state, objects }, gone);
}

export function findLocal({ objects }: HostState, name: string): StoredObject | undefined {
  return objects.find((object) => object.origin === 'local' && object.name === name);
}

function keyOf({ name, bridge, port }: HostObject): string {
  return JSON.stringify([name, bridge, port]);
}

/** Hands ids out in a circle, so that a freed conntrack zone rests as long as it can. */
class IdAllocator {
  last: number;
  private readonly taken: Set<number>;

  constructor({ lastObjectId, objects }: HostState) {
    this.last = lastObjectId;
    this.taken = new Set(objects.map(({ id }) => id));
  }

  /** Gives back `former` itself if nothing has changed. */
  store(object: Omit<StoredObject, 'id'>, former: StoredObject | undefined): StoredObject {
    const stored = { ...object, id: former?.id ?? this.next() };
    return former && isDeepStrictEqual(former, stored) ? former : stored;
  }

  private next(): number {
    const capacity = OBJECT_IDS.last - OBJECT_IDS.first + 1;
    if (this.taken.size >= capacity) throw new Error(`The limit is ${capacity} objects on a host.`);
    do this.last = this.last === OBJECT_IDS.last ? OBJECT_IDS.first : this.last + 1;
    while (this.taken.has(this.last));
    this.taken.add(this.last);
    return this.last;
  }
}

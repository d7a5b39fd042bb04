import type { PortSecurity } from '@/lib/formats/port-security';
import { NOTHING_TO_KEEP } from '@/lib/formats/port-security/instance';
import { groupBy } from '@/lib/policy/group-by';

import { planBridge, unplaced } from './plan';
import { notABridge } from './reconciler';
import { findLocal, withManifests, withoutObjects, withReleased } from './state/changes';
import type { HostState, StoredObject } from './state/schema';
import type { BridgeView } from './switch/database';
import type { HostStatus } from './types';

export interface Applied {
  name: string;
  change: 'created' | 'configured' | 'unchanged';
}

export interface Refusal {
  name: string;
  /** A field of the spec. */
  field: string;
  message: string;
}

/** Manifests that are well formed, but do not fit this host. */
export class RefusedObjects extends Error {
  override readonly name = 'RefusedObjects';

  constructor(readonly refusals: readonly Refusal[]) {
    super(refusals.map((at) => `${at.name}: spec.${at.field}: ${at.message}`).join('\n'));
  }
}

/** Stores a change to the latest state, and brings the switch in line. */
type Commit = (change: Partial<HostState>) => Promise<HostStatus>;

export async function applyLocally(
  state: HostState,
  manifests: readonly PortSecurity[],
  bridges: readonly BridgeView[],
  commit: Commit,
): Promise<Applied[]> {
  const next = withManifests(state, manifests);
  const applied = next.objects.slice(next.objects.length - manifests.length);
  const refusals = findRefusals(next, new Set(applied), bridges);
  for (const { metadata, spec } of manifests) {
    const { name } = metadata;
    if (spec.instance?.keepUserData && !findLocal(state, name)?.instance?.userDataBase64) {
      refusals.push({ name, field: 'instance.keepUserData', message: NOTHING_TO_KEEP });
    }
  }
  if (refusals.length > 0) throw new RefusedObjects(refusals);

  const results = applied.map((object) => ({ object, former: findLocal(state, object.name) }));
  const touched = results.flatMap(({ object, former }) => (former ? [object, former] : object));
  const isUnchanged = results.every(({ object, former }) => object === former);
  await commitOrUndo(state, isUnchanged ? state : next, touched, commit);
  return results.map(({ object, former }) => ({
    name: object.name,
    change: former ? (former === object ? 'unchanged' : 'configured') : 'created',
  }));
}

export async function deleteLocally(
  state: HostState,
  names: readonly string[],
  status: HostStatus,
  commit: Commit,
): Promise<void> {
  const taps: ShutPort[] = [];
  const gone = names.flatMap((name) => {
    const object = findLocal(state, name) ?? state.objects.find((other) => other.name === name);
    const tap = !object && findShutPort(status, name);
    if (tap) {
      taps.push(tap);
      return [];
    }
    if (!object) throw new Error(`There is no PortSecurity named ${name}.`);
    if (object.origin === 'local' || object.removed) return object;
    throw new Error(`${name} comes from the server, and must be deleted there.`);
  });
  const next = withReleased(withoutObjects(state, gone), taps);
  await commitOrUndo(state, next, [...gone, ...taps], commit);
}

/** Undefined if neither a removed object nor a port that is shut for having none has that name. */
export function withTapReleased(
  state: HostState,
  name: string,
  status: HostStatus,
): { state: HostState; bridge: string } | undefined {
  const held = state.objects.filter((object) => object.removed && object.name === name);
  if (held[0]) return { state: withoutObjects(state, held), bridge: held[0].bridge };
  const tap = findShutPort(status, name);
  return tap && { state: withReleased(state, [tap]), bridge: tap.bridge };
}

interface ShutPort {
  bridge: string;
  port: { tap: string };
}

function findShutPort({ bridges }: HostStatus, tap: string): ShutPort | undefined {
  const bridge = bridges.find(({ ports }) =>
    ports.some(({ name, unguarded }) => name === tap && unguarded === 'shut'),
  );
  return bridge && { bridge: bridge.name, port: { tap } };
}

/** Plans with the newcomers last, so that what is already there keeps its TAP and MAC. */
function findRefusals(
  { objects }: HostState,
  applied: ReadonlySet<StoredObject>,
  bridges: readonly BridgeView[],
): Refusal[] {
  const standing = objects.filter(({ removed }) => !removed);
  const tapHolders = new Map<string, StoredObject>();
  const placements = [...groupBy(standing, ({ bridge }) => bridge)].flatMap(([name, same]) => {
    if (!same.some((object) => applied.has(object))) return [];
    const bridge = bridges.find((candidate) => candidate.name === name);
    if (!bridge) return same.map((object) => unplaced(object, notABridge(name)));
    return planBridge(bridge, same, bridges).placements;
  });
  // A device has one name on the whole host, so no other bridge's object may wait for it either.
  for (const object of standing) {
    if (!('tap' in object.port)) continue;
    const holder = tapHolders.get(object.port.tap) ?? object;
    tapHolders.set(object.port.tap, holder);
    if (holder.bridge === object.bridge) continue;
    const reason = `${object.port.tap} is already pinned on ${holder.bridge} by ${holder.name}.`;
    placements.push({ ...unplaced(object, reason), field: 'tap' });
  }
  return placements
    .filter(({ object, state }) => state === 'failed' && applied.has(object))
    .map(({ object, field = 'tap', reason }) => ({
      name: object.name,
      field,
      message: reason ?? '',
    }));
}

async function commitOrUndo(
  before: HostState,
  after: HostState,
  touched: readonly { bridge: string }[],
  commit: Commit,
): Promise<void> {
  const status = await commit(after);
  const names = new Set(touched.map(({ bridge }) => bridge));
  const failure =
    status.error ?? status.bridges.find(({ name, error }) => error && names.has(name))?.error;
  if (!failure) return;
  // Only these: what was noted about bridges meanwhile is needed to clean them up.
  await commit({ objects: before.objects, ...(before.closed && { closed: before.closed }) });
  throw new Error(`Nothing was changed. ${failure}`);
}

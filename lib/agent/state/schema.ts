import { z } from 'zod';

import { OBJECT_IDS, SHARED_IDS } from '@/lib/compile/openflow/cookie';
import { type Listener, listenerSchema } from '@/lib/formats/metadata-listener';
import {
  type AddressList,
  addressList,
  operatorOrder,
  type RuleSet,
  ruleSet,
} from '@/lib/formats/operator-protocol';
import { portPolicySchema } from '@/lib/formats/port-security';
import { deviceName, mac } from '@/lib/formats/port-security/fields';
import { instanceDataSchema } from '@/lib/formats/port-security/instance';
import { watchOrder } from '@/lib/formats/traffic-protocol';

import type { HostObject, ManagedSet, Origin, TapSelector } from '../types';

export const FORMAT_VERSION = 1;

export interface StoredObject extends HostObject {
  origin: Origin;
  /** Its cookie's id and its conntrack zone. */
  id: number;
  /** The server no longer sends it, and its TAP is being kept shut. */
  removed?: true;
  /** When an unpinned port got its guard, for as long as older connections may turn up. */
  trackedFrom?: number;
  /** A local manifest's labels and annotations. */
  notes?: { labels?: Record<string, string>; annotations?: Record<string, string> };
}

/** Each with its cookie's id. */
export interface StoredShared {
  ruleSets: (RuleSet & { id: number })[];
  lists: (AddressList & { id: number })[];
}

/** What must be known about a bridge once the switch has forgotten it. */
export interface BridgeMemory {
  name: string;
  /** It forwarded by a `NORMAL` flow when it last had flows that are not ours. */
  forwardsNormally: boolean;
  /** The ports that we took out of flooding. */
  unflooded: string[];
}

/** A bridge that carries one of the server's networks, where a port with no guard passes nothing. */
export interface ClosedBridge {
  name: string;
  /** The ports that pass all the same; see `passKeys`. Absent until the bridge has been looked at. */
  passing?: string[];
  /** Ports that have been released since the last look. */
  releasing?: TapSelector[];
  /** The server no longer lists it, and its shut ports are yet to get objects of their own. */
  isUnmapped?: true;
}

export interface MetadataSettings {
  listeners: Listener[];
  requiresTokens: boolean;
  /** Signs tokens. It is stored so that they outlive a restart of the agent. */
  tokenKey: string;
}

export interface HostState {
  version: typeof FORMAT_VERSION;
  /** Tells this folder from another that names the same bridge. */
  folderId: string;
  lastObjectId: number;
  managed: Omit<ManagedSet, 'objects' | 'shared' | 'closedBridges'> | null;
  objects: StoredObject[];
  shared?: StoredShared;
  bridges: BridgeMemory[];
  closed?: ClosedBridge[];
  metadata?: MetadataSettings;
}

const tapSelector = z.union([
  // Any name that the switch takes: a port that is kept shut was not named by a manifest.
  z.strictObject({ tap: z.string().min(1) }),
  z.strictObject({ ifaceId: z.string().min(1) }),
]);

const hostObject = z.strictObject({
  name: z.string().min(1),
  bridge: deviceName,
  port: tapSelector,
  guard: z.discriminatedUnion('kind', [
    z.strictObject({
      kind: z.literal('filter'),
      policy: portPolicySchema,
      operator: operatorOrder.optional(),
    }),
    z.strictObject({
      kind: z.literal('unpinned'),
      mac,
      isRouter: z.boolean(),
      operator: operatorOrder,
    }),
    z.strictObject({ kind: z.literal('shut'), reason: z.string() }),
    z.strictObject({ kind: z.literal('open') }),
  ]),
  whenRemoved: z.enum(['shut', 'release']).optional(),
  uid: z.string().optional(),
  instance: instanceDataSchema.optional(),
  watch: watchOrder.extend({ version: z.string() }).optional(),
});

const source = {
  installation: z.string(),
  generation: z.int().min(0),
  term: z.string().optional(),
};

export const managedSetSchema: z.ZodType<ManagedSet> = z.strictObject({
  ...source,
  closedBridges: z.array(deviceName).optional(),
  shared: z.strictObject({ ruleSets: z.array(ruleSet), lists: z.array(addressList) }).optional(),
  objects: z
    .array(hostObject)
    .refine(
      (objects) => new Set(objects.map(({ name }) => name)).size === objects.length,
      'must have different names',
    ),
});

const objectId = z.int().min(OBJECT_IDS.first).max(OBJECT_IDS.last);
const sharedId = { id: z.int().min(SHARED_IDS.first).max(SHARED_IDS.last) };
const notes = z.record(z.string(), z.string()).optional();

export const hostStateSchema: z.ZodType<HostState> = z.strictObject({
  version: z.literal(FORMAT_VERSION),
  folderId: z.uuid(),
  lastObjectId: objectId,
  managed: z.strictObject(source).nullable(),
  objects: z.array(
    hostObject.extend({
      origin: z.enum(['local', 'server']),
      id: objectId,
      removed: z.literal(true).optional(),
      trackedFrom: z.int().optional(),
      notes: z.strictObject({ labels: notes, annotations: notes }).optional(),
    }),
  ),
  shared: z
    .strictObject({
      ruleSets: z.array(ruleSet.extend(sharedId)),
      lists: z.array(addressList.extend(sharedId)),
    })
    .optional(),
  bridges: z.array(
    z.strictObject({
      name: deviceName,
      forwardsNormally: z.boolean(),
      unflooded: z.array(z.string()),
    }),
  ),
  closed: z
    .array(
      z.strictObject({
        name: deviceName,
        passing: z.array(z.string()).optional(),
        releasing: z.array(tapSelector).optional(),
        isUnmapped: z.literal(true).optional(),
      }),
    )
    .optional(),
  metadata: z
    .strictObject({
      listeners: z.array(listenerSchema),
      requiresTokens: z.boolean(),
      tokenKey: z.string().min(32),
    })
    .optional(),
});

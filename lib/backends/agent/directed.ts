import type { ObjectKey } from '@/lib/compile/object-key';
import type { HostObject } from '@/lib/formats/agent-protocol';
import type { StoredAdoption } from '@/lib/model/schemas/adoption';

export interface DirectedHost {
  name: string;
  tokenDigest: string | null;
  /** Those whose bridges are closed. */
  mappings: { network_id: string; bridge: string }[];
}

/** An interface or a manifest, compiled for its host. */
export interface Directed {
  id: string;
  hostId: string;
  /** Undefined when there is not even a bridge to shut it on. */
  object: HostObject | undefined;
  /** Why it is shut instead of filtered, in words that its project may read. */
  failure?: string;
  adoption?: StoredAdoption | null;
  /** Itself, and all that it is compiled from. */
  reads: ObjectKey[];
}

export interface Tracked extends Directed {
  /** An agent that has not reached this generation may still hold another version. */
  since: number;
}

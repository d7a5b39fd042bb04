import type { ObjectKey } from '@/lib/compile/object-key';
import type { HostObject } from '@/lib/formats/agent-protocol';
import type { AddressList, RuleSet } from '@/lib/formats/operator-protocol';
import type { StoredAdoption } from '@/lib/model/schemas/adoption';

export interface DirectedHost {
  name: string;
  tokenDigest: string | null;
  /** Those whose bridges are closed. */
  mappings: { network_id: string; bridge: string }[];
}

/** The operator rules of some interfaces, with the lists that they name. Each list's entries are sorted. */
export interface SentRules {
  ruleSet: RuleSet & { version: string };
  lists: (AddressList & { version: string })[];
  /** Of them all. */
  version: string;
}

/** An interface or a manifest, compiled for its host. */
export interface Directed {
  id: string;
  hostId: string;
  /** Undefined when there is not even a bridge to shut it on. */
  object: HostObject | undefined;
  /** Present if the object names operator rules, with what an agent that knows none gets in its place. */
  operator?: { rules: SentRules; forOldAgent(): HostObject };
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

import { type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';

import type { Subject } from '../types';
import type { DesiredState } from './desired';
import type { Differences } from './differences';

/** How far the northbound rows behind an object have got. */
export interface Progress {
  isOutstanding: boolean;
  /** The `nb_cfg` that covers them all. */
  sequence: number;
  failure?: string;
}

export interface Survey extends Progress {
  /** The interfaces whose traffic the object decides. */
  interfaces: string[];
}

export const NOT_COMPILED = 'Something stored for it cannot be compiled. The server log names it.';
const NAME_TAKEN =
  'A northbound row that Portcullis did not write has taken a name that it needs. An operator must remove that row.';

/** Walks from an object to every row and interface behind it. Good for one moment only. */
export class Surveyor {
  private readonly policies = new Map<ObjectKey, Progress>();
  private readonly outstanding: ReadonlySet<string>;

  constructor(
    private readonly desired: DesiredState,
    private readonly differences: Differences,
    private readonly inFlight: ReadonlySet<string>,
  ) {
    this.outstanding = differences.outstanding();
  }

  survey({ kind, id }: Subject): Survey {
    const key = objectKey(kind, id);
    const groups = this.groupsBehind(key);
    const holders = kind === 'network' ? [key] : groups;
    const interfaces =
      kind === 'interface'
        ? [key].filter(() => !this.desired.object(key)?.isElsewhere)
        : [...new Set(holders.flatMap((k) => this.partsOf(k, 'interface')))];
    const progress = combine([
      this.ofObject(key),
      ...this.desired.defaultDeny.rows.map(({ uuid }) => this.ofRow(uuid)),
      ...groups.map((group) => this.ofPolicy(group)),
      ...interfaces.map((member) => this.ofPort(member)),
    ]);
    return { ...progress, interfaces: interfaces.map((member) => splitKey(member).id) };
  }

  private groupsBehind(key: ObjectKey): ObjectKey[] {
    const groupsOf = (part: ObjectKey): ObjectKey[] =>
      (this.desired.object(part)?.within ?? []).filter((k) => k.startsWith('security_group:'));
    if (key.startsWith('security_group:')) return [key];
    if (key.startsWith('interface:')) return groupsOf(key);
    return [...new Set([...this.desired.readersOf(key)].flatMap(groupsOf))];
  }

  private partsOf(key: ObjectKey, kind: 'interface' | 'rule'): ObjectKey[] {
    return [...this.desired.partsOf(key)].filter((part) => part.startsWith(kind));
  }

  /** A group's member set, its ACLs, and the address sets that they name. */
  private ofPolicy(group: ObjectKey): Progress {
    let progress = this.policies.get(group);
    if (!progress) {
      const rules = this.partsOf(group, 'rule');
      const sources = new Set(rules.flatMap((rule) => this.desired.object(rule)?.reads ?? []));
      progress = combine([group, ...rules, ...sources].map((key) => this.ofObject(key)));
      this.policies.set(group, progress);
    }
    return progress;
  }

  private ofPort(key: ObjectKey): Progress {
    const network = this.desired.object(key)?.within.find((k) => k.startsWith('network:'));
    const progress = combine([this.ofObject(key), ...(network ? [this.ofObject(network)] : [])]);
    const acl = network && this.differences.foreign.aclOn(splitKey(network).id);
    if (!acl) return progress;
    const failure = `ACL ${acl}, which Portcullis did not write, applies on the same switch and may overrule these rules. An operator must remove it.`;
    return { ...progress, failure };
  }

  private ofObject(key: ObjectKey): Progress {
    const object = this.desired.object(key);
    // Its own id counts even when it has no row: one may be waiting to be removed.
    const uuids = [splitKey(key).id, ...(object?.rows ?? []).map(({ uuid }) => uuid)];
    const progress = combine(uuids.map((uuid) => this.ofRow(uuid)));
    return object?.error ? { ...progress, failure: NOT_COMPILED } : progress;
  }

  private ofRow(uuid: string): Progress {
    const isBlocked = this.differences.foreign.blocks(this.desired.rows.get(uuid));
    return {
      isOutstanding: this.outstanding.has(uuid) || this.inFlight.has(uuid),
      sequence: this.differences.sequenceOf(uuid),
      failure: isBlocked ? NAME_TAKEN : undefined,
    };
  }
}

function combine(parts: readonly Progress[]): Progress {
  return {
    isOutstanding: parts.some((part) => part.isOutstanding),
    sequence: parts.reduce((highest, part) => Math.max(highest, part.sequence), 0),
    failure: parts.find((part) => part.failure)?.failure,
  };
}

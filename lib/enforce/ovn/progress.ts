import { type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';

import type { Subject } from '../types';
import type { DesiredState, Placed } from './desired';
import type { Differences } from './differences';
import type { Compiled } from './load';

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
    /** Whether a write that we have not seen land may yet change a row. */
    private readonly mayChange: (uuid: string) => boolean,
  ) {
    this.outstanding = differences.outstanding();
  }

  survey({ kind, id }: Subject): Survey {
    const key = objectKey(kind, id);
    const object = this.desired.object(key);
    const groups = this.groupsBehind(key);
    const progress = nothingToDo();
    this.addObject(progress, id, object);
    for (const { uuid } of this.desired.defaultDeny.rows) this.addRow(progress, uuid);
    for (const group of groups) add(progress, this.ofPolicy(group));

    if (kind === 'interface') {
      const own = object?.isElsewhere ? [] : [{ id, object }];
      return { ...this.addPorts(progress, own), interfaces: own.map(() => id) };
    }
    const members = this.interfacesOf(kind === 'network' ? [key] : groups);
    return { ...this.addPorts(progress, members), interfaces: members.map((each) => each.id) };
  }

  private groupsBehind(key: ObjectKey): ObjectKey[] {
    const groupsOf = (object: Compiled | undefined): ObjectKey[] =>
      (object?.within ?? []).filter((k) => k.startsWith('security_group:'));
    if (key.startsWith('security_group:')) return [key];
    if (key.startsWith('interface:')) return groupsOf(this.desired.object(key));
    return [...new Set([...this.desired.readersOf(key)].flatMap(({ object }) => groupsOf(object)))];
  }

  private interfacesOf(holders: readonly ObjectKey[]): Placed[] {
    const lists = holders.map((holder) => [...this.desired.interfacesOf(holder)]);
    return lists.length > 1 ? [...new Set(lists.flat())] : (lists[0] ?? []);
  }

  /** A group's member set, its ACLs, and the address sets that they name. */
  private ofPolicy(group: ObjectKey): Progress {
    let progress = this.policies.get(group);
    if (!progress) {
      progress = nothingToDo();
      this.addKey(progress, group);
      const sources = new Set<ObjectKey>();
      for (const { id, object } of this.desired.rulesOf(group)) {
        this.addObject(progress, id, object);
        for (const source of object.reads) sources.add(source);
      }
      for (const source of sources) this.addKey(progress, source);
      this.policies.set(group, progress);
    }
    return progress;
  }

  /** A group may hold every interface, so this allocates nothing for each. */
  private addPorts(
    progress: Progress,
    ports: readonly { id: string; object?: Compiled }[],
  ): Progress {
    const networks = new Set<ObjectKey>();
    for (const { id, object } of ports) {
      this.addObject(progress, id, object);
      const network = object?.within.find(isNetwork);
      if (network) networks.add(network);
    }
    for (const network of networks) {
      const acl = this.differences.foreign.aclOn(splitKey(network).id);
      progress.failure ??=
        acl &&
        `ACL ${acl}, which Portcullis did not write, applies on the same switch and may overrule these rules. An operator must remove it.`;
      this.addKey(progress, network);
    }
    return progress;
  }

  private addKey(progress: Progress, key: ObjectKey): void {
    this.addObject(progress, splitKey(key).id, this.desired.object(key));
  }

  private addObject(progress: Progress, id: string, object: Compiled | undefined): void {
    if (object?.error) progress.failure ??= NOT_COMPILED;
    let hasOwnRow = false;
    for (const { uuid } of object?.rows ?? []) {
      this.addRow(progress, uuid);
      hasOwnRow ||= uuid === id;
    }
    // Its own id counts even when it has no row: one may be waiting to be removed.
    if (!hasOwnRow) this.addRow(progress, id);
  }

  private addRow(progress: Progress, uuid: string): void {
    const { foreign } = this.differences;
    progress.isOutstanding ||= this.outstanding.has(uuid) || this.mayChange(uuid);
    progress.sequence = Math.max(progress.sequence, this.differences.sequenceOf(uuid));
    if (foreign.holdsNames && foreign.blocks(this.desired.rows.get(uuid))) {
      progress.failure ??= NAME_TAKEN;
    }
  }
}

function isNetwork(key: ObjectKey): boolean {
  return key.startsWith('network:');
}

function nothingToDo(): Progress {
  return { isOutstanding: false, sequence: 0, failure: undefined };
}

function add(progress: Progress, part: Progress): void {
  progress.isOutstanding ||= part.isOutstanding;
  progress.sequence = Math.max(progress.sequence, part.sequence);
  progress.failure ??= part.failure;
}

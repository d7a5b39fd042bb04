import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';
import type { IdSet } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';

import { DEFAULT_ALLOW } from './default-allow';
import type { DesiredState, Placed } from './desired';
import type { Differences } from './differences';
import type { FormerMembers } from './former-members';
import type { Compiled } from './load';
import type { OperatorRows } from './operator-rows';
import { isNetwork, type Roster, type Rosters } from './rosters';
import { MONITOR_SET, WATCH_SLOTS } from './watch-rows';

/** How far the northbound rows behind an object have got. */
export interface Progress {
  isOutstanding: boolean;
  /** The `nb_cfg` that covers them all. */
  sequence: number;
  failure?: string;
}

/** With the interfaces whose traffic the object decides: each is either listed or counted. */
export interface Survey extends Progress {
  /** Adopted ones are always here. */
  interfaces: string[];
  counted: Pick<Roster, 'count' | 'bindings'>;
  /** Until then, some of them may pass the replies of closed connections. */
  uncutUntil?: number;
  /** The ports that it has lost, by name, whose chassis may not have heard so. */
  formerPorts?: string[];
}

export const NOT_COMPILED = 'Something stored for it cannot be compiled. The server log names it.';
const NAME_TAKEN =
  'A northbound row that Portcullis did not write has taken a name that it needs. An operator must remove that row.';

const NOBODY: Survey['counted'] = { count: 0, bindings: [] };

/** Walks from an object to every row and interface behind it. Good for one moment only. */
export class Surveyor {
  private readonly policies = new Map<ObjectKey, Progress>();
  private readonly operatorSets = new Map<string, Progress>();
  private readonly unsettled: readonly IdSet[];
  private common: Progress | undefined;
  private unsettledHolders: ReadonlySet<ObjectKey>[] | undefined;

  constructor(
    private readonly desired: DesiredState,
    private readonly differences: Differences,
    private readonly rosters: Rosters,
    /** The rows that a write which we have not seen land may yet change. */
    mayChange: readonly IdSet[],
    /** By interface: until when its closed connections could not be cut. */
    private readonly uncut: ReadonlyMap<string, number> = new Map(),
    private readonly formerMembers?: Pick<FormerMembers, 'of'>,
    private readonly operatorRows?: Pick<OperatorRows, 'setsOf' | 'partsOf' | 'reachOf'>,
  ) {
    this.unsettled = [differences.outstanding(), ...mayChange];
  }

  survey({ kind, id }: Subject): Survey {
    const key = objectKey(kind, id);
    const object = this.desired.object(key);
    const groups = groupsBehind(this.desired, key);
    const progress = nothingToDo();
    this.addObject(progress, id, object);
    if (!object && kind === 'interface') progress.sequence = this.differences.newestSequence;
    add(progress, (this.common ??= this.ofCommonRows()));
    for (const group of groups) add(progress, this.ofPolicy(group));

    if (kind !== 'interface') {
      const { isEveryPort, interfaceIds = [] } = this.operatorRows?.reachOf(key) ?? {};
      const holders = kind === 'network' ? [key] : isEveryPort ? [ANY_OPERATOR_POLICY] : groups;
      const policed = interfaceIds.map((each) => objectKey('interface', each));
      // A policy may bind nobody now, and still be held for those that it has let go.
      const awaited = kind === 'operator_policy' ? [...holders, key] : holders;
      this.addOperatorSets(progress, [...awaited, ...policed]);
      const formerPorts =
        this.formerMembers && awaited.flatMap((at) => [...(this.formerMembers?.of(at) ?? [])]);
      return {
        ...this.withMembers(progress, holders, policed),
        uncutUntil: this.uncutWithin(new Set([...holders, ...policed])),
        formerPorts,
      };
    }
    this.addOperatorSets(progress, [key]);
    const own = object?.isElsewhere ? [] : [{ id, object }];
    this.addPorts(progress, own);
    const uncutUntil = this.uncut.get(id);
    return { ...progress, interfaces: own.map(() => id), counted: NOBODY, uncutUntil };
  }

  private ofCommonRows(): Progress {
    const { desired } = this;
    const progress = nothingToDo();
    const derived = [DEFAULT_ALLOW, WATCH_SLOTS, MONITOR_SET].map((name) => desired.derived(name));
    for (const common of [desired.defaultDeny, desired.linkServices, ...derived]) {
      for (const { uuid } of common?.rows ?? []) this.addRow(progress, uuid);
    }
    // No row has this id, but a change to the policies that may have been taken back is noted under it.
    this.addRow(progress, splitKey(ANY_OPERATOR_POLICY).id);
    return progress;
  }

  private addOperatorSets(progress: Progress, holders: readonly ObjectKey[]): void {
    const { operatorRows, operatorSets } = this;
    if (!operatorRows) return;
    for (const set of new Set(holders.flatMap((holder) => operatorRows.setsOf(holder)))) {
      let own = operatorSets.get(set);
      if (!own) {
        operatorSets.set(set, (own = nothingToDo()));
        const { rows, reads } = operatorRows.partsOf(set);
        for (const { uuid } of rows) this.addRow(own, uuid);
        for (const source of reads) this.addKey(own, source);
      }
      add(progress, own);
    }
  }

  private uncutWithin(holders: ReadonlySet<ObjectKey>): number | undefined {
    let latest: number | undefined;
    for (const [id, until] of this.uncut) {
      const own = objectKey('interface', id);
      const within = this.desired.object(own)?.within ?? [];
      if ([own, ...within].some((key) => holders.has(key))) latest = Math.max(latest ?? 0, until);
    }
    return latest;
  }

  /** Counts cannot be added up where holders share members, so only the largest one's is used. */
  private withMembers(
    progress: Progress,
    holders: readonly ObjectKey[],
    singles: readonly ObjectKey[],
  ): Survey {
    const { desired } = this;
    const membersOf = (holder: ObjectKey): ReadonlyMap<Placed, unknown> =>
      desired.interfacesOf(holder);
    const placed = singles.flatMap((key) => desired.placed(key) ?? []);
    const [largest, ...others] = holders.toSorted((a, b) => membersOf(b).size - membersOf(a).size);
    if (!largest) {
      this.addPorts(progress, placed);
      return { ...progress, interfaces: placed.map(({ id }) => id), counted: NOBODY };
    }

    const roster = this.rosters.of(largest);
    const [covered, listed] = [membersOf(largest), new Set(roster.unusual)];
    for (const members of [placed, ...others.map((holder) => membersOf(holder).keys())]) {
      for (const member of members) if (!covered.has(member)) listed.add(member);
    }
    this.addPorts(progress, listed, roster.networks);
    progress.sequence = Math.max(progress.sequence, roster.sequence);
    progress.isOutstanding ||= this.hasUnsettledMember(largest);
    return { ...progress, interfaces: [...listed].map(({ id }) => id), counted: roster };
  }

  private hasUnsettledMember(holder: ObjectKey): boolean {
    this.unsettledHolders ??= this.unsettled.map((rows) => this.rosters.holdersOf(rows));
    return this.unsettledHolders.some((holders) => holders.has(holder));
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

  private addPorts(
    progress: Progress,
    ports: Iterable<{ id: string; object?: Compiled }>,
    otherNetworks: Iterable<ObjectKey> = [],
  ): void {
    const networks = new Set(otherNetworks);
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
    progress.isOutstanding ||= this.unsettled.some((rows) => rows.has(uuid));
    progress.sequence = Math.max(progress.sequence, this.differences.sequenceOf(uuid));
    if (foreign.holdsNames && foreign.blocks(this.desired.rows.get(uuid))) {
      progress.failure ??= NAME_TAKEN;
    }
  }
}

/** The security groups whose rules the object is a part of, or is judged by. */
export function groupsBehind(desired: DesiredState, key: ObjectKey): ObjectKey[] {
  const groupsOf = (object: Compiled | undefined): ObjectKey[] =>
    (object?.within ?? []).filter((k) => k.startsWith('security_group:'));
  if (key.startsWith('security_group:')) return [key];
  if (key.startsWith('interface:')) return groupsOf(desired.object(key));
  return [...new Set([...desired.readersOf(key)].flatMap(({ object }) => groupsOf(object)))];
}

function nothingToDo(): Progress {
  return { isOutstanding: false, sequence: 0, failure: undefined };
}

function add(progress: Progress, part: Progress): void {
  progress.isOutstanding ||= part.isOutstanding;
  progress.sequence = Math.max(progress.sequence, part.sequence);
  progress.failure ??= part.failure;
}

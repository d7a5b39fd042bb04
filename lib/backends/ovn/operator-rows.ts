import { createHash } from 'node:crypto';

import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';
import { statefulAnchorUuid } from '@/lib/compile/ovn/deny-anchors';
import { everyPortName, operatorSetName } from '@/lib/compile/ovn/names';
import { type CompiledSet, compilePortSet, type RankedStep } from '@/lib/compile/ovn/operator/acls';
import {
  EVERY_PORT,
  isScoped,
  isUnusual,
  type PortSet,
  PortSets,
} from '@/lib/compile/ovn/operator/port-sets';
import { OPERATOR_SET_KEY } from '@/lib/compile/ovn/operator/set-rows';
import { everyPortUuid, type PolicedPort } from '@/lib/compile/ovn/policed-port';
import { type DesiredRow, type Element, fragment } from '@/lib/compile/ovn/rows';
import { dropLog } from '@/lib/compile/ovn/watch';
import type { Db } from '@/lib/db/database';
import { sourcesOf } from '@/lib/model/affected-by';
import { loadPolicySnapshot, type PolicySnapshot } from '@/lib/model/policy-snapshot';
import { appliesTo, type OperatorPolicy } from '@/lib/policy/operator/policy';

import { Tally } from '../tally';
import type { DesiredState } from './desired';

type Loaded = Pick<PolicySnapshot, 'operatorPolicies' | 'addresses'>;

interface Placement {
  port: PolicedPort;
  within: readonly ObjectKey[];
  sets: string[];
}

/** The interfaces that a subject reaches through operator policies. */
export interface PolicyReach {
  isEveryPort: boolean;
  interfaceIds: string[];
}

/** Keeps the Port_Groups and ACLs of operator policies and quarantines in the desired state. */
export class OperatorRows {
  private loaded: Loaded = { operatorPolicies: [], addresses: new Map() };
  private layout = new PortSets([]);
  private isWatched = false;
  private mustCompileAll = true;
  private readonly moved = new Set<string>();
  private readonly placements = new Map<string, Placement>();
  private readonly unusual = new Set<string>();
  /** By UUID. */
  private readonly sets = new Map<string, PortSet>();
  private readonly compiled = new Map<string, CompiledSet>();
  private readonly setsByHolder = new Tally<string>();
  private readonly everyPort: string;

  constructor(private readonly desired: DesiredState) {
    this.everyPort = everyPortUuid(desired.installationId);
    this.sets.set(this.everyPort, EVERY_PORT);
    desired.onInterface((id) => this.moved.add(id));
  }

  /** Undefined if the changes cannot have reached the policies. */
  async load(db: Db, changed: readonly ObjectKey[] | undefined): Promise<Loaded | undefined> {
    const { policies } = this.layout;
    const sources = new Set([
      ANY_OPERATOR_POLICY,
      ...policies.flatMap(({ rules }) => rules.flatMap(sourcesOf)),
    ]);
    const namesGroups = policies.some(({ groupIds }) => groupIds);
    const reaches = (key: ObjectKey): boolean =>
      sources.has(key) || (namesGroups && key.startsWith('security_group:'));
    return !changed || changed.some(reaches) ? loadPolicySnapshot(db, {}) : undefined;
  }

  /** Gives the interfaces that each policy has let go by a change of its scope. */
  take(loaded: Loaded | undefined): [policy: ObjectKey, interfaceIds: string[]][] {
    if (!loaded) return [];
    const layout = new PortSets(loaded.operatorPolicies);
    const toPlace = layout.layout === this.layout.layout ? this.unusual : this.placements.keys();
    for (const id of toPlace) this.moved.add(id);
    const former = new Map(this.layout.policies.map((policy) => [policy.id, policy]));
    [this.loaded, this.layout, this.mustCompileAll] = [loaded, layout, true];
    return layout.policies.flatMap((policy) => {
      const was = former.get(policy.id);
      if (!was || scopeOf(was) === scopeOf(policy)) return [];
      const ids = this.interfacesWhere((port) => appliesTo(was, port) && !appliesTo(policy, port));
      return [[objectKey('operator_policy', policy.id), ids]];
    });
  }

  /** Call after `take` and after any interface has changed, before the next write. Gives the rows that it touches. */
  follow(isWatched: boolean): string[] {
    const changedSets = new Set<string>();
    const touched = [...this.moved].flatMap((id) => this.place(id, changedSets));
    this.moved.clear();
    if (this.mustCompileAll || isWatched !== this.isWatched)
      for (const uuid of this.sets.keys()) changedSets.add(uuid);
    [this.isWatched, this.mustCompileAll] = [isWatched, false];
    return touched.concat([...changedSets].flatMap((uuid) => this.compile(uuid)));
  }

  keys(): ObjectKey[] {
    return this.layout.policies.map(({ id }) => objectKey('operator_policy', id));
  }

  /** The Port_Groups of an interface, or of a group's or a network's interfaces. */
  setsOf(holder: ObjectKey): string[] {
    return [this.everyPort, ...this.setsByHolder.under(holder).keys()];
  }

  /** A Port_Group's rows, and the objects whose addresses its ACLs name. */
  partsOf(set: string): { rows: readonly DesiredRow[]; reads: readonly ObjectKey[] } {
    return this.compiled.get(set) ?? fragment({});
  }

  /** In the order in which a switch tries them. */
  stepsIn(sets: readonly string[]): RankedStep[] {
    return sets
      .flatMap((set) => this.compiled.get(set)?.steps ?? [])
      .sort((a, b) => b.priority - a.priority);
  }

  /** Whether any operator rule or a quarantine holds for the interface. */
  binds(interfaceId: string): boolean {
    const port = this.placements.get(interfaceId)?.port;
    return !!port && this.layout.binds(port);
  }

  /** Of a policy, or of something that policies name. */
  reachOf(key: ObjectKey): PolicyReach {
    const policies = this.policiesBehind(key);
    const isEveryPort = !policies.every(isScoped);
    if (isEveryPort || policies.length === 0) return { isEveryPort, interfaceIds: [] };
    const isBound = (port: PolicedPort): boolean => policies.some((each) => appliesTo(each, port));
    return { isEveryPort, interfaceIds: this.interfacesWhere(isBound) };
  }

  private interfacesWhere(holds: (port: PolicedPort) => boolean): string[] {
    return [...this.placements].flatMap(([id, { port }]) => (holds(port) ? id : []));
  }

  private policiesBehind(key: ObjectKey): OperatorPolicy[] {
    const { kind, id } = splitKey(key);
    if (kind !== 'operator_policy' && kind !== 'address_group' && kind !== 'port_group') return [];
    return this.layout.policies.filter(
      (policy) => policy.id === id || policy.rules.some((rule) => sourcesOf(rule).includes(key)),
    );
  }

  private place(id: string, changedSets: Set<string>): string[] {
    const { desired, layout } = this;
    const key = objectKey('interface', id);
    const { policed: port, within = [] } = desired.object(key) ?? {};
    const sets = new Map((port ? layout.of(port) : []).map((set) => [this.uuidOf(set.key), set]));
    const [before, after] = [
      this.placements.get(id),
      port && { port, within: [key, ...within], sets: [...sets.keys()] },
    ];
    if (after) this.placements.set(id, after);
    else this.placements.delete(id);
    if (port && isUnusual(port)) this.unusual.add(id);
    else this.unusual.delete(id);
    if (sets.size === 0 && !before?.sets.length) return [];

    for (const [uuid, set] of sets) {
      if (!this.sets.has(uuid) || set.quarantine) changedSets.add(uuid);
      this.sets.set(uuid, set);
    }
    this.count(before, -1);
    this.count(after, 1);
    const holders = port && sets.size > 0 ? [...sets.keys(), ...port.alsoIn] : [];
    const elements = holders.map((row): Element => ({
      row,
      column: 'ports',
      value: port?.uuid ?? '',
    }));
    const touched = desired.setDerived(
      `operator sets of ${id}`,
      elements.length > 0 ? fragment({ elements }) : undefined,
    );
    for (const uuid of before?.sets ?? [])
      if (desired.elementsOf(uuid, 'ports').size === 0) changedSets.add(uuid);
    return [...touched];
  }

  private count(placement: Placement | undefined, step: 1 | -1): void {
    for (const set of placement?.sets ?? []) {
      for (const holder of placement?.within ?? []) this.setsByHolder.add(holder, set, step);
    }
  }

  private compile(uuid: string): string[] {
    const { desired, layout, everyPort } = this;
    const { installationId } = desired;
    const isUsed = uuid === everyPort || desired.elementsOf(uuid, 'ports').size > 0;
    const set = isUsed ? this.sets.get(uuid) : undefined;
    if (!set) {
      this.sets.delete(uuid);
      this.compiled.delete(uuid);
      return [...desired.setDerived(`operator set ${uuid}`, undefined)];
    }
    const name = uuid === everyPort ? everyPortName(installationId) : operatorSetName(uuid);
    const { rows, elements, steps } = compilePortSet(set, {
      uuid,
      name,
      sets: layout,
      addresses: this.loaded.addresses,
      uuidOf: (text) => this.uuidOf(`${uuid} ${text}`),
      dropLog: (direction) =>
        this.isWatched ? dropLog(installationId, direction, !set.quarantine) : {},
    });
    // Every status waits for this row, and so for a policy's removal too, which leaves no row to wait for.
    const label =
      uuid === everyPort
        ? this.uuidOf(JSON.stringify(layout.policies.map(({ id }) => id)) + layout.layout)
        : set.spec.kind;
    const anchored = rows.flatMap((row): Element | [] =>
      row.table === 'ACL' && row.columns.action === 'drop'
        ? { row: statefulAnchorUuid(installationId), column: 'acls', value: row.uuid }
        : [],
    );
    const whole = fragment({
      rows: [
        { table: 'Port_Group', uuid, columns: { name }, labels: { [OPERATOR_SET_KEY]: label } },
        ...rows,
      ],
      elements: elements.concat(anchored),
      reads: [
        ...new Set(
          steps.flatMap(({ rule: { remote } }) =>
            'id' in remote
              ? objectKey(remote.kind === 'group' ? 'security_group' : 'address_group', remote.id)
              : [],
          ),
        ),
      ],
    });
    this.compiled.set(uuid, { ...whole, steps });
    return [...desired.setDerived(`operator set ${uuid}`, whole)];
  }

  /** Its version digit keeps it apart from every object's rows. */
  private uuidOf(text: string): string {
    const hex = createHash('sha256').update(`${this.desired.installationId} ${text}`).digest('hex');
    return [
      hex.slice(0, 8),
      hex.slice(8, 12),
      `f${hex.slice(13, 16)}`,
      hex.slice(16, 20),
      hex.slice(20, 32),
    ].join('-');
  }
}

function scopeOf({ projectId, groupIds }: OperatorPolicy): string {
  return JSON.stringify([projectId, groupIds]);
}

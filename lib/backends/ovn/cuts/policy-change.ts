import { objectKey, splitKey } from '@/lib/compile/object-key';
import { fitsInCut } from '@/lib/compile/ovn/cut';

import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { remembered, rememberedPair } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import {
  intersectTraffic,
  isNoTraffic,
  NO_TRAFFIC,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import type { Difference } from '../compare-row';
import type { DesiredState } from '../desired';
import type { LiveRow, LiveRows } from '../northbound';
import { aclTraffic, DIRECTIONS, type RuleAcl, setNamedBy } from './acl-traffic';
import { GroupTraffic } from './group-traffic';
import { isDenyIntact } from './intact-deny';
import type { Lost } from './left-to-agents';
import { OperatorChange } from './operator-change';
import { addressesOf } from './revise';
import { onlyWidens } from './widening';

const GROUP_KEY = 'portcullis:security_group_id';
const ADDRESS_GROUP_KEY = 'portcullis:address_group_id';

/** Where one port stands before the write and after it. Ports that stand alike lose alike. */
export interface Standing {
  groupsBefore: string[];
  groupsAfter: string[];
  /** The Port_Groups that hold operator ACLs. */
  setsBefore: string[];
  setsAfter: string[];
  wasFiltered: boolean;
  isFiltered: boolean;
}

/**
 * What the next write takes from each port. It is read from the rows, live against desired, so it also
 * covers changes saved while no server was connected, and the repair of someone else's edit.
 */
export class PolicyChange {
  /** The ports that may admit less afterwards. */
  readonly narrowed = new Set<string>();
  private readonly changedGroups = new Set<string>();
  private readonly changedPorts = new Set<string>();
  /** By the name of their set. */
  private readonly removedAddresses = new Map<string, string[]>();
  private readonly lostByGroup = new Map<string, TrafficSet>();
  private readonly admittedNear = remembered((denied: TrafficSet) => this.liveGroups(denied));
  private liveSets: Map<string, ReadonlySet<string>> | undefined;
  private readonly wasDenyIntact: boolean;
  private readonly operator: OperatorChange;

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
    private readonly differing: ReadonlyMap<string, Difference>,
  ) {
    this.operator = new OperatorChange(live, desired, differing, (name) => this.liveSet(name));
    const narrowedGroups = new Set<string>();
    const rewritten = new Set<string>();
    const note = (group: string, narrows: boolean, among = rewritten): void => {
      this.changedGroups.add(group);
      if (narrows) among.add(group);
    };
    for (const [uuid, { table, sets }] of differing) {
      const wanted = desired.rows.get(uuid);
      if (table === 'Logical_Switch_Port') this.changedPorts.add(uuid);
      else if (table === 'ACL' && wanted?.needs) note(wanted.needs, live.table('ACL').has(uuid));
      else if (table === 'Port_Group') {
        this.notePorts(uuid, sets.ports);
        if (sets.acls) note(uuid, sets.acls.delete.length > 0);
      } else if (table === 'Address_Set' && sets.addresses) {
        const removed = sets.addresses.delete;
        const name = live.table('Address_Set').get(uuid)?.name;
        if (name) this.removedAddresses.set(name, removed);
        for (const group of this.groupsReading(uuid))
          note(group, removed.length > 0, narrowedGroups);
      }
    }
    const answers = new Map<string, boolean>();
    for (const group of rewritten) {
      if (this.isGroup(group) && !onlyWidens(group, live, desired, differing, answers))
        narrowedGroups.add(group);
    }
    this.wasDenyIntact = isDenyIntact(live, desired, differing.keys());
    const holders = [...narrowedGroups].filter((uuid) => this.isGroup(uuid));
    if (!this.wasDenyIntact) holders.push(desired.installationId);
    for (const set of this.operator.changedSets) {
      this.changedGroups.add(set);
      holders.push(set);
    }
    for (const holder of holders) {
      for (const port of desired.elementsOf(holder, 'ports').keys()) this.narrowed.add(port);
    }
  }

  /** Those of the ports whose rules or addresses change in any way. */
  changedAmong(ports: ReadonlyMap<string, unknown>): string[] {
    const members = [...this.changedGroups].flatMap((group) =>
      common(ports, this.desired.elementsOf(group, 'ports')),
    );
    return [...common(ports, this.changedPorts), ...members];
  }

  standingsOf(ports: ReadonlySet<string>): Map<string, Standing> {
    const { live, desired } = this;
    const filteredBefore = live.table('Port_Group').get(desired.installationId)?.ports;
    const filteredAfter = desired.elementsOf(desired.installationId, 'ports');
    const standings = new Map<string, Standing>();
    for (const port of ports) {
      const wasFiltered = this.wasDenyIntact && !!filteredBefore?.has(port);
      const isFiltered = filteredAfter.has(port);
      standings.set(port, {
        groupsBefore: [],
        groupsAfter: [],
        setsBefore: [],
        setsAfter: [],
        wasFiltered,
        isFiltered,
      });
    }
    for (const uuid of new Set([...live.table('Port_Group').keys(), ...this.differing.keys()])) {
      const kind = this.isGroup(uuid) ? 'groups' : this.operator.isSet(uuid) && 'sets';
      if (!kind) continue;
      const before = common(ports, live.table('Port_Group').get(uuid)?.ports ?? new Set());
      for (const port of before) standings.get(port)?.[`${kind}Before`].push(uuid);
      const after = common(ports, desired.elementsOf(uuid, 'ports'));
      for (const port of after) standings.get(port)?.[`${kind}After`].push(uuid);
    }
    return standings;
  }

  /** The connections that each port loses, unless another of its rules still admits them. */
  lossesOf(ports: readonly string[]): Map<string, Lost> {
    const losses = new Map<string, Lost>();
    if (ports.length === 0) return losses;
    const alike = groupBy(this.standingsOf(new Set(ports)), ([, at]) => JSON.stringify(at));
    for (const same of alike.values()) {
      const [[, standing]] = same;
      const [ingress, egress] = [this.lostBy(standing, 'ingress'), this.lostBy(standing, 'egress')];
      const whole = lostOf(ingress.lost, egress.lost);
      const lost = ingress.isTooLarge || egress.isTooLarge ? tooLarge(whole) : whole;
      for (const [port] of same) losses.set(port, lost);
    }
    return losses;
  }

  private lostBy(
    standing: Standing,
    direction: Direction,
  ): { lost: TrafficSet; isTooLarge: boolean } {
    const { wasFiltered, isFiltered, groupsBefore, groupsAfter } = standing;
    if (isFiltered && !wasFiltered) return { lost: ALL_TRAFFIC, isTooLarge: false };
    const ofGroups = (isFiltered ? groupsBefore : []).map((group) => {
      const stays = groupsAfter.includes(group);
      if (stays && !this.changedGroups.has(group)) return NO_TRAFFIC;
      const key = `${group} ${direction} ${stays}`;
      const lost = this.lostByGroup.get(key) ?? this.lostIn(group, direction, stays);
      this.lostByGroup.set(key, lost);
      return lost;
    });
    const { unallowed, denied, allowedBefore } = this.operator.lossOf(
      standing.setsBefore,
      standing.setsAfter,
      direction,
    );
    const passed =
      isNoTraffic(denied) || !wasFiltered
        ? ALL_TRAFFIC
        : either(this.admittedNear(denied).admittedBy(groupsBefore, direction), allowedBefore());
    const byOperator = [unallowed, both(denied, passed)];
    return {
      lost: [unionTraffic(ofGroups), ...byOperator.filter(fitsInCut)].reduce(either),
      isTooLarge: !byOperator.every(fitsInCut),
    };
  }

  private liveGroups(focus: TrafficSet): GroupTraffic {
    const aclsOf = (group: string): RuleAcl[] =>
      [...(this.live.table('Port_Group').get(group)?.acls ?? [])]
        .flatMap((uuid) => this.live.table('ACL').get(uuid) ?? [])
        .filter(isTracked);
    return new GroupTraffic(
      { bound: 'possibly', aclsOf, entriesOf: (name) => this.liveSet(name) },
      addressesOf([focus]),
    );
  }

  private lostIn(group: string, direction: Direction, stays: boolean): TrafficSet {
    const { live, desired } = this;
    const lost = [...(live.table('Port_Group').get(group)?.acls ?? [])].flatMap((uuid) => {
      const acl = live.table('ACL').get(uuid);
      if (!acl || acl.direction !== DIRECTIONS[direction] || !isTracked(acl)) return [];
      const isKept = desired.elementsOf(group, 'acls').has(uuid) && !this.differing.has(uuid);
      if (!stays || !isKept) return [aclTraffic(acl, (name) => this.liveSet(name)).possibly];
      const removed = this.removedAddresses.get(setNamedBy(acl) ?? '') ?? [];
      return removed.length > 0 ? [aclTraffic(acl, () => removed).possibly] : [];
    });
    return unionTraffic(lost);
  }

  private notePorts(holder: string, ports: Difference['sets']['ports']): void {
    const isDeny = holder === this.desired.installationId;
    if (!ports) return;
    for (const port of [...ports.insert, ...ports.delete]) this.changedPorts.add(port);
    // A port that joins a set may come under a deny, and one that leaves may lose an allow.
    if (this.operator.isSet(holder))
      for (const port of [...ports.insert, ...ports.delete]) this.narrowed.add(port);
    if (!isDeny && !this.isGroup(holder)) return;
    for (const port of isDeny ? ports.insert : ports.delete) this.narrowed.add(port);
  }

  private isGroup(uuid: string): boolean {
    const wanted = this.desired.rows.get(uuid);
    if (wanted) return wanted.table === 'Port_Group' && GROUP_KEY in wanted.labels;
    const row: LiveRow | undefined = this.live.table('Port_Group').get(uuid);
    return this.differing.has(uuid) && !!row?.external_ids.has(GROUP_KEY);
  }

  private groupsReading(addressSetUuid: string): string[] {
    const labels = this.desired.rows.get(addressSetUuid)?.labels ?? {};
    const [group, addressGroup] = [labels[GROUP_KEY], labels[ADDRESS_GROUP_KEY]];
    const source = group
      ? objectKey('security_group', group)
      : addressGroup && objectKey('address_group', addressGroup);
    const rules = source ? [...this.desired.readersOf(source)] : [];
    return rules.flatMap(({ object }) => object.within.map((key) => splitKey(key).id));
  }

  private liveSet(name: string): ReadonlySet<string> | undefined {
    this.liveSets ??= new Map(
      [...this.live.table('Address_Set').values()].map((row) => [row.name, row.addresses]),
    );
    return this.liveSets.get(name);
  }
}

// Ports in many combinations of groups mostly lose the same, which may be a whole block list. They then share one object.
const both = rememberedPair(intersectTraffic);
const united = rememberedPair((a: TrafficSet, b: TrafficSet) => unionTraffic([a, b]));
const lostOf = rememberedPair((ingress: TrafficSet, egress: TrafficSet): Lost => ({
  ingress,
  egress,
}));
const tooLarge = remembered((lost: Lost): Lost => ({ ...lost, isTooLarge: true }));

function either(a: TrafficSet, b: TrafficSet): TrafficSet {
  if (isNoTraffic(a)) return isNoTraffic(b) ? NO_TRAFFIC : b;
  return isNoTraffic(b) ? a : united(a, b);
}

/** OVN tracks a plain `allow` too, wherever some ACL is stateful. */
function isTracked({ action }: RuleAcl): boolean {
  return action === 'allow-related' || action === 'allow';
}

type Keys = Pick<ReadonlySet<string>, 'has' | 'keys' | 'size'>;

export function common(a: Keys, b: Keys): string[] {
  const [few, many] = a.size < b.size ? [a, b] : [b, a];
  return [...few.keys()].filter((key) => many.has(key));
}

import { objectKey, splitKey } from '@/lib/compile/object-key';
import type { Cut } from '@/lib/compile/ovn/cut';
import { settleSteps } from '@/lib/policy/evaluator';
import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import { isNoTraffic, NO_TRAFFIC } from '@/lib/policy/sets/traffic-set';

import type { DesiredState } from '../desired';
import type { Differences } from '../differences';
import { globalRow, type LiveRows, type NorthboundChange } from '../northbound';
import type { NoteLabels } from '../note';
import type { OperatorRows } from '../operator-rows';
import { isNetwork } from '../rosters';
import type { Southbound } from '../southbound';
import { CutRows, type HeldCut } from './cut-rows';
import { desiredGroups, GroupTraffic } from './group-traffic';
import { LeftToAgents, type Lost, uniteLost } from './left-to-agents';
import { common, PolicyChange } from './policy-change';
import {
  addressesOf,
  LIFETIME_MS,
  lifetimeOf,
  type Revision,
  reviseCuts,
  sharedCuts,
} from './revise';

export interface CutsParts {
  live: LiveRows;
  desired: DesiredState;
  differences: Pick<Differences, 'current' | 'desiredChanged' | 'sequenceOf'>;
  southbound: Southbound | undefined;
  operatorRows: Pick<OperatorRows, 'stepsIn'>;
  /** Whether a live agent cuts connections on the chassis with this name. */
  hasAgent(chassis: string): boolean;
  /** The names of the ports there on which it has cut all that is forbidden by now. */
  cutByAgent(chassis: string): ReadonlySet<string>;
  isLeader(): boolean;
}

/** Up to so many kinds of port that lose the same traffic, each keeps exactly its own cuts. */
const UNSHARED_CASES = 4;

const NOTHING: Lost = { ingress: NO_TRAFFIC, egress: NO_TRAFFIC };

/**
 * Stops the replies of connections that a change forbids, on chassis with no agent to do it. The leader
 * works the cuts out, and writes them with the change. Every other server reads them from OVN.
 */
export class Cuts {
  private readonly rows: CutRows;
  private readonly left: LeftToAgents;
  /** Our cuts may be ahead of the live ones. */
  private hasPlanned = false;
  /** Some were read from OVN or never got there, and may cover what has been admitted since. */
  private mustRevise = false;
  /** By port: when its chassis was last seen without its cuts. */
  private readonly laggedAt = new Map<string, number>();
  private writtenGeneration: number | undefined;
  private watchingSince: number | undefined;

  constructor(private readonly parts: CutsParts) {
    this.rows = new CutRows(parts.live, parts.desired);
    this.left = new LeftToAgents(parts.live, parts.desired.installationId, parts.hasAgent);
  }

  /** Call when the live rows change; without `changes`, any may have. Gives the rows it touches. */
  follow(changes?: readonly NorthboundChange[]): string[] {
    const { live, isLeader } = this.parts;
    const knowsBetter = this.hasPlanned && isLeader();
    if (changes && knowsBetter) return [];
    if (!knowsBetter) this.left.recall();
    const uuids =
      changes && !this.hasPlanned
        ? changes.flatMap(({ table, uuid }) => (table === 'Port_Group' ? uuid : []))
        : [...this.rows.all.keys(), ...live.table('Port_Group').keys()];
    for (const uuid of uuids) {
      if (!knowsBetter) this.rows.forget(uuid);
      this.rows.learn(uuid);
    }
    this.hasPlanned = knowsBetter;
    this.mustRevise = true;
    return this.rows.flush();
  }

  /** Call just before a write takes the differences. */
  plan(generation: number, now: number): void {
    const { live, desired, differences } = this.parts;
    const { ofPorts } = this.rows;
    const change = new PolicyChange(live, desired, differences.current());
    // A wipe takes the old rules with it, and may not have reached the chassis.
    const mayHaveChanged = generation !== this.writtenGeneration;
    const known = [...change.narrowed].filter(
      (port) =>
        live.table('Logical_Switch_Port').has(port) || (mayHaveChanged && this.isBound(port)),
    );
    const openAt = globalRow(live)?.nb_cfg ?? 0;
    const losing = this.left.takeAbandoned();
    const unserved = new Set(this.withoutAgent(known));
    const placed = known.filter((port) => unserved.has(port) || this.chassisOf(port));
    for (const [port, lost] of change.lossesOf(placed)) {
      const [chassis, earlier] = [this.chassisOf(port), losing.get(port)];
      if (unserved.has(port)) losing.set(port, earlier ? uniteLost(earlier, lost) : lost);
      else if (chassis && !isNothing(lost)) this.left.add(chassis, port, { lost, openAt });
    }
    const withCuts = this.mustRevise ? ofPorts.keys() : change.changedAmong(ofPorts);
    const losers = [...losing].flatMap(([port, lost]) =>
      isNothing(lost) && !ofPorts.has(port) ? [] : port,
    );
    const ports = new Set([...losers, ...withCuts]);
    if (ports.size > 0) this.revise(change, ports, losing, now);
    this.hasPlanned = this.mustRevise = true;
    differences.desiredChanged(this.rows.flush());
  }

  written(generation: number): void {
    this.writtenGeneration = generation;
    this.mustRevise = false;
  }

  /** Lifts the cuts that have done their work. Call it now and then; it says whether to write. */
  sweep(now: number): boolean {
    const { southbound, differences, isLeader } = this.parts;
    if (!isLeader() || southbound?.isKnown === false) this.watchingSince = undefined;
    else this.watchingSince ??= now;
    if (this.watchingSince === undefined) return false;
    this.left.keepOnly((chassis) => {
      const cut = this.parts.cutByAgent(chassis);
      return (port) => !cut.has(this.nameOf(port)) && this.chassisOf(port) === chassis;
    });

    // A chassis that came level just before we began to watch has had its cuts for no longer.
    const hasWatched = now >= this.watchingSince + LIFETIME_MS.short;
    const needed = new Set(this.withoutAgent([...this.rows.ofPorts.keys()]));
    for (const port of this.laggedAt.keys()) if (!needed.has(port)) this.laggedAt.delete(port);
    for (const cut of this.rows.all.values()) {
      const [sequence, lifetime] = [differences.sequenceOf(cut.uuid), lifetimeOf(cut)];
      for (const port of cut.ports) {
        const reached = southbound?.placementOf(this.nameOf(port))?.sequence ?? sequence;
        if (reached < sequence) this.laggedAt.set(port, now);
        const end = Math.max(cut.until, (this.laggedAt.get(port) ?? 0) + lifetime);
        if (!needed.has(port) || (hasWatched && now >= end)) this.rows.remove(port, cut);
      }
    }
    const touched = this.rows.flush();
    differences.desiredChanged(touched);
    this.hasPlanned ||= touched.length > 0;
    return touched.length + this.due().length + Object.keys(this.note()).length > 0;
  }

  /** The ports that the next write must cut, because their agent went before it had. */
  due(): string[] {
    return this.left.abandoned();
  }

  /** By port name: the first `nb_cfg` at which the chassis's agent can find all that it must cut. */
  awaitedSweeps(chassis: string): Map<string, number> {
    const issued = globalRow(this.parts.live)?.nb_cfg ?? 0;
    // A higher number is from before the count went back, and would never be reached.
    const reachable = [...this.left.on(chassis)].filter(([, { openAt }]) => openAt <= issued);
    return new Map(reachable.map(([port, { openAt }]) => [this.nameOf(port), openAt + 1]));
  }

  /** What the next write must tell other servers of the connections that are left to agents. */
  note(): NoteLabels {
    return this.left.note();
  }

  /** By port name: until when replies may pass, because its cut was too large to write. */
  uncut(): Map<string, number> {
    const markers = [...this.rows.all.values()].filter(({ closing }) => !closing);
    return new Map(
      markers.flatMap(({ ports, until }) => [...ports].map((port) => [this.nameOf(port), until])),
    );
  }

  private revise(
    change: PolicyChange,
    ports: Set<string>,
    losing: Map<string, Lost>,
    now: number,
  ): void {
    const cutsOf = (port: string): readonly HeldCut[] => this.rows.ofPorts.get(port) ?? [];
    const lostBy = (port: string): Lost => losing.get(port) ?? NOTHING;
    let count = 0;
    const numberOf = remembered<object, number>(() => count++);
    const alike = groupBy(change.standingsOf(ports), ([port, standing]) =>
      JSON.stringify([standing, numberOf(lostBy(port)), cutsOf(port).map(({ uuid }) => uuid)]),
    );
    const cases = [...alike.values()].map((same) => {
      const [[first, standing]] = same;
      const cuts: readonly Cut[] = cutsOf(first);
      return { standing, lost: lostBy(first), cuts, ports: same.map(([port]) => port) };
    });
    const losers = cases.filter(({ lost }) => !isNothing(lost));
    for (const same of groupBy(losers, ({ lost }) => keyOf(lost)).values()) {
      if (same.length <= UNSHARED_CASES) continue;
      const shared = sharedCuts(new Set(same.flatMap(({ cuts }) => cuts)));
      for (const each of same) each.cuts = [...each.cuts, ...shared];
    }
    const atStake = cases.flatMap(({ lost, cuts }) => [
      lost.ingress,
      lost.egress,
      ...cuts.map(({ closing }) => closing?.closed ?? NO_TRAFFIC),
    ]);
    const groups = desiredGroups(this.parts.desired);
    const traffic = new GroupTraffic(groups, addressesOf([...new Set(atStake)]));
    const switchOf = this.switchesOf(ports);
    const verdicts = new Map<string, Revision['operator']>();
    const revisions = cases.map(({ standing, lost, cuts, ports }) => {
      const { groupsAfter, setsAfter, isFiltered } = standing;
      const admitted = eachWay((way) =>
        isFiltered ? traffic.admittedBy(groupsAfter, way) : ALL_TRAFFIC,
      );
      const isStateless = groupsAfter.some((group) => this.isStateless(group));
      const operator = verdicts.get(setsAfter.join()) ?? this.verdictsIn(setsAfter);
      verdicts.set(setsAfter.join(), operator);
      const parts = [lost, admitted.ingress, admitted.egress, operator, ...cuts];
      const key = `${isFiltered} ${isStateless} ${parts.map(numberOf)}`;
      return { key, ports, isFiltered, cuts, lost, admitted, operator, isStateless, now };
    });
    for (const same of groupBy(revisions, ({ key }) => key).values()) {
      const [revision] = same;
      const { ingress, egress } = revision.operator;
      const isJudged = revision.isFiltered || ingress.denied.length + egress.denied.length > 0;
      const revised = isJudged ? reviseCuts(revision) : [];
      const all = same.flatMap((each) => each.ports);
      for (const [switchId, onSwitch] of groupBy(all, (port) => switchOf.get(port) ?? '')) {
        const held = revised.map((cut) => this.rows.intern(cut, switchId));
        for (const port of onSwitch) this.rows.assign(port, held);
      }
    }
  }

  /** A group's ACLs are all of one kind. */
  private isStateless(group: string): boolean {
    const { desired } = this.parts;
    const [first = ''] = desired.elementsOf(group, 'acls').keys();
    const row = desired.rows.get(first);
    return row?.table === 'ACL' && row.columns.action === 'allow-stateless';
  }

  private verdictsIn(sets: readonly string[]): Revision['operator'] {
    const steps = this.parts.operatorRows.stepsIn(sets);
    return eachWay((way) =>
      settleSteps(
        steps.filter(({ rule }) => rule.direction === way),
        ({ rule }) => rule.action === 'allow',
      ),
    );
  }

  /** Those of the ports that may have connections, on a chassis with no agent. */
  private withoutAgent(ports: string[]): string[] {
    const { southbound, hasAgent } = this.parts;
    if (ports.length === 0 || !southbound?.isKnown) return ports;
    const mayBeAnywhere = southbound.absent().some(({ mayHoldAny }) => mayHoldAny);
    const served = new Set([...southbound.memory.chassis.keys()].filter(hasAgent));
    return ports.filter((port) => {
      const binding = southbound.bindingOf(this.nameOf(port));
      return binding ? !served.has(binding.chassis) : mayBeAnywhere;
    });
  }

  private isBound(port: string): boolean {
    const binding = this.parts.southbound?.bindingOf(port);
    return !!binding && binding.state !== 'released';
  }

  private switchesOf(ports: ReadonlySet<string>): Map<string, string> {
    const { live, desired } = this.parts;
    const switchOf = new Map<string, string>();
    for (const [uuid, row] of live.table('Logical_Switch')) {
      for (const port of common(ports, row.ports)) switchOf.set(port, uuid);
    }
    for (const port of ports) {
      const network = desired.object(objectKey('interface', port))?.within.find(isNetwork);
      if (network) switchOf.set(port, splitKey(network).id);
    }
    return switchOf;
  }

  private chassisOf(port: string): string | undefined {
    return this.parts.southbound?.bindingOf(this.nameOf(port))?.chassis;
  }

  private nameOf(port: string): string {
    return this.parts.live.table('Logical_Switch_Port').get(port)?.name ?? port;
  }
}

function eachWay<Value>(get: (direction: Direction) => Value): Record<Direction, Value> {
  return { ingress: get('ingress'), egress: get('egress') };
}

function isNothing(lost: Lost): boolean {
  return isNoTraffic(lost.ingress) && isNoTraffic(lost.egress) && !lost.isTooLarge;
}

const keyOf = remembered((lost: Lost): string =>
  JSON.stringify(lost, (_, value) => (typeof value === 'bigint' ? String(value) : value)),
);

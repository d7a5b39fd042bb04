import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import { compileAdopted } from '@/lib/compile/ovn/adopted';
import type { Surroundings } from '@/lib/compile/ovn/owners';
import { fragment } from '@/lib/compile/ovn/rows';
import type { IdSet } from '@/lib/model/context';
import type { ForeignPort, ForeignPorts, Sighting } from '@/lib/model/foreign-ports';
import { conditionOf } from '@/lib/resources/adoption/condition';

import type { DesiredState } from '../desired';
import type { Compiled, CompiledObjects } from '../load';
import type { NorthboundChange, NorthboundClient } from '../northbound';
import type { LoadedAdoption } from './load';
import { Topology } from './topology';

interface Adopted {
  adoption: LoadedAdoption;
  /** What it would put into OVN, were its port our own. */
  ordinary: Compiled;
  /** What the desired state holds for it. Undefined until it holds anything. */
  sighting?: Sighting;
}

/**
 * What an adopted interface puts into OVN depends on its owner's rows as well as on our database.
 * This keeps the desired state level with both. Each change gives the rows that it may have touched.
 */
export class AdoptedPorts implements ForeignPorts {
  private readonly byInterface = new Map<string, Adopted>();
  private cachedTopology: Topology | undefined;
  private cachedOutranked: Map<string, Surroundings> | undefined;

  constructor(
    private readonly live: Pick<NorthboundClient, 'table' | 'ready'>,
    private readonly desired: DesiredState,
  ) {}

  get isOutOfReach(): boolean {
    return !this.live.ready;
  }

  /** Takes the place of `DesiredState.apply`. */
  apply(compiled: CompiledObjects, adoptions: readonly LoadedAdoption[]): string[] {
    for (const id of this.byInterface.keys()) {
      if (compiled.has(objectKey('interface', id))) this.byInterface.delete(id);
    }
    const others = adoptions.length > 0 ? new Map(compiled) : compiled;
    for (const adoption of adoptions) {
      const key = objectKey('interface', adoption.interface_id);
      const ordinary = compiled.get(key) ?? fragment({});
      this.byInterface.set(adoption.interface_id, { adoption, ordinary });
      others.delete(key);
      // Its network stands for the owner's switch, and so has no rows.
      others.set(objectKey('network', adoption.interface.network_id), fragment({}));
    }
    return [...this.desired.apply(others), ...this.follow()];
  }

  /** Without `changes`, any row may have changed. */
  liveChanged(changes?: readonly NorthboundChange[]): string[] {
    // Of NB_Global, which changes at every write, only the options bear on a port.
    const isIdle = (change: NorthboundChange): boolean =>
      change.table === 'NB_Global' && change.kind === 'modify' && !('options' in change.previous);
    if (changes?.every(isIdle)) return [];
    this.cachedTopology = undefined;
    return this.follow();
  }

  unmanaged(): ForeignPort[] {
    if (!this.live.ready) return [];
    const held = new Set([...this.byInterface.values()].map(({ sighting }) => sighting?.port?.id));
    return [...this.topology().byUuid.values()].filter(({ id }) => !held.has(id));
  }

  sighting(interfaceId: string): Sighting {
    const sighting = this.live.ready ? this.byInterface.get(interfaceId)?.sighting : undefined;
    return sighting ?? { condition: 'unknown' };
  }

  outranked(): ReadonlyMap<string, Surroundings> {
    return (this.cachedOutranked ??= new Map(
      [...this.byInterface].flatMap(([id, { sighting, ordinary }]) => {
        const port = sighting?.port;
        const isOutranked = ordinary.isMonitored || port?.acls().some((acl) => acl.overrides_ours);
        const around = isOutranked && port?.surroundings();
        return around ? [[id, around]] : [];
      }),
    ));
  }

  /** By interface: whether its addresses must be withdrawn, where the database says otherwise. */
  unstoredWithdrawals(): [id: string, isWithdrawn: boolean][] {
    if (!this.live.ready) return [];
    return [...this.byInterface].flatMap(([id, { adoption, sighting }]) => {
      const isWithdrawn = sighting?.condition === 'missing' || sighting?.condition === 'changed';
      return isWithdrawn === adoption.is_withdrawn ? [] : [[id, isWithdrawn]];
    });
  }

  isMonitored(interfaceId: string): boolean {
    return this.byInterface.get(interfaceId)?.ordinary.isMonitored ?? false;
  }

  adoptedAmong(interfaceIds: readonly string[]): string[] {
    return this.byInterface.size > 0 ? interfaceIds.filter((id) => this.byInterface.has(id)) : [];
  }

  portName(interfaceId: string): string {
    return this.byInterface.get(interfaceId)?.sighting?.port?.name ?? interfaceId;
  }

  /** While OVN is out of reach, by the names that the ports had when they were adopted. */
  interfacesByPortName(): Map<string, string> {
    return new Map(
      Array.from(this.byInterface, ([id, at]) => [
        at.sighting?.port?.name ?? at.adoption.port_name,
        id,
      ]),
    );
  }

  /** The interfaces whose ports have these names. */
  interfacesOf(portNames: IdSet): IdSet {
    const has = (id: string): boolean => portNames.has(this.portName(id));
    const all = (): string[] => [...portNames, ...this.byInterface.keys()].filter(has);
    return { has, [Symbol.iterator]: () => all().values() };
  }

  private topology(): Topology {
    return (this.cachedTopology ??= new Topology(this.live, this.desired));
  }

  /** Finds each port by its UUID, or else by its name, so that one made anew is filtered again. */
  private follow(): string[] {
    this.cachedOutranked = undefined;
    if (this.byInterface.size === 0) return [];
    const { byUuid, byName } = this.topology();
    const taken = new Set([...this.byInterface.values()].map(({ adoption }) => adoption.port_id));
    const changed = new Map<ObjectKey, Compiled>();
    for (const [id, adopted] of this.byInterface) {
      const { adoption, sighting: last } = adopted;
      const namesake = byName.get(adoption.port_name);
      const successor = namesake && !namesake.obstacle && !taken.has(namesake.id);
      const port = byUuid.get(adoption.port_id) ?? (successor ? namesake : undefined);
      if (port) taken.add(port.id);
      const condition = conditionOf(adoption, port);
      adopted.sighting = { condition, port };
      if (last?.condition === condition && last.port?.id === port?.id) continue;
      changed.set(objectKey('interface', id), this.compile(adopted));
    }
    // A port, and its note with it, may be passing from one interface to another.
    const withdrawn = new Map([...changed.keys()].map((key) => [key, undefined]));
    return [...this.desired.apply(withdrawn), ...this.desired.apply(changed)];
  }

  private compile({ adoption, ordinary, sighting }: Adopted): Compiled {
    const uuid = sighting?.port?.id;
    const port = uuid && {
      uuid,
      isTrusted: sighting.condition !== 'changed',
      recordedPortSecurity: uuid === adoption.port_id ? adoption.former_port_security : undefined,
    };
    const compiled = compileAdopted(ordinary, port || undefined, this.desired.installationId);
    return { ...compiled, error: ordinary.error };
  }
}

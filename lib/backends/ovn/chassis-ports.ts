import { objectKey } from '@/lib/compile/object-key';
import type { Subject } from '@/lib/model/subject';

import type { LocatedPort, OvnPorts } from '../chassis-types';
import type { Finding } from '../types';
import type { AdoptedPorts } from './adoption/adopted-ports';
import type { Cuts } from './cuts/cuts';
import type { DesiredState } from './desired';
import type { OperatorRows } from './operator-rows';
import { groupsBehind, type Survey } from './progress';
import type { Southbound } from './southbound';

export interface Examined {
  survey: Survey;
  finding: Finding;
}

interface ChassisPortParts {
  desired: DesiredState;
  adopted: AdoptedPorts;
  southbound: Southbound | undefined;
  cuts: Pick<Cuts, 'awaitedSweeps'>;
  operatorRows: Pick<OperatorRows, 'reachOf'>;
  examine(subjects: readonly Subject[]): Examined[];
}

/** Tells the chassis's agents' director where our ports are, and how far OVN has got with each. */
export class ChassisPorts implements OvnPorts {
  constructor(private readonly parts: ChassisPortParts) {}

  locate(plugged: ReadonlyMap<string, readonly string[]>): Map<string, LocatedPort[]> {
    if (plugged.size === 0) return new Map();
    const { desired, adopted, southbound } = this.parts;
    const names = new Map([...plugged].map(([chassis, seen]) => [chassis, new Set(seen)]));
    for (const [name, chassis] of southbound?.memory.ports ?? []) names.get(chassis)?.add(name);
    const adoptedIds = adopted.interfacesByPortName();

    const locate = (chassis: string, name: string): LocatedPort[] => {
      const id = adoptedIds.get(name) ?? name;
      const object = desired.object(objectKey('interface', id));
      if (!object || object.isElsewhere || object.error) return [];
      const binding = southbound?.bindingOf(name);
      return [{ id, name, isBound: binding?.chassis === chassis && binding.state !== 'released' }];
    };
    return new Map(
      [...names].map(([chassis, all]) => [
        chassis,
        [...all].sort().flatMap((name) => locate(chassis, name)),
      ]),
    );
  }

  onMove(listener: () => void): void {
    this.parts.desired.onInterface(listener);
    this.parts.southbound?.onBinding(listener);
  }

  installed(chassis: string, ids: readonly string[]): Map<string, number> {
    if (ids.length === 0) return new Map();
    const results = this.parts.examine(ids.map((id) => ({ kind: 'interface', id })));
    return new Map(
      results.flatMap(({ survey, finding }, index) =>
        finding.status.confirmed.includes(chassis) ? [[ids[index] as string, survey.sequence]] : [],
      ),
    );
  }

  awaitedSweeps(chassis: string): ReadonlyMap<string, number> {
    return this.parts.cuts.awaitedSweeps(chassis);
  }

  affectedBy({ kind, id }: Subject): (id: string) => boolean {
    if (kind === 'interface') return (other) => other === id;
    const { desired } = this.parts;
    const key = objectKey(kind, id);
    const holders = new Set(kind === 'network' ? [key] : groupsBehind(desired, key));
    const { isEveryPort, interfaceIds } = this.parts.operatorRows.reachOf(key);
    const policed = new Set(interfaceIds);
    return (other) =>
      isEveryPort ||
      policed.has(other) ||
      !!desired.object(objectKey('interface', other))?.within.some((at) => holders.has(at));
  }
}

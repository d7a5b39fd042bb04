import { groupBy } from '@/lib/policy/group-by';
import {
  ALL_PORTS,
  countPorts,
  LAST_PORT,
  type PortRange,
  type PortSet,
  portSet,
} from '@/lib/policy/port-set';
import type { Family } from '@/lib/policy/prefix';

import { fixedRangesOf, type Settings } from './settings';
import type { Transport } from './types';

/** What the rules are grouped by. */
export interface Lane {
  /** The id of the security group that takes the rule. */
  readonly target: string;
  /** A security group's id, or a prefix. */
  readonly source: string;
  readonly protocol: Transport;
  readonly family: Family;
}

export interface Demand extends Lane {
  readonly ports: readonly PortRange[];
  /** It comes from a binding that someone wrote, and not from a balancer. */
  readonly isHandWritten: boolean;
}

export interface BackendRule extends Lane {
  /** One range, unless the rule goes through a port group. */
  readonly ports: PortSet;
  readonly viaPortGroup: boolean;
}

export function isPrefixSource(source: string): boolean {
  return source.includes('/');
}

export function laneKey({ target, source, protocol, family }: Lane): string {
  return [target, source, protocol, family].join(' ');
}

/** The rules that meet the demands. Their number follows the lanes, never the balancers. */
export function backendRules(demands: readonly Demand[], settings: Settings): BackendRule[] {
  return [...groupBy(demands, laneKey).values()].flatMap((same): BackendRule[] => {
    const { target, source, protocol, family } = same[0];
    const lane = { target, source, protocol, family };
    const needed = portSet(same.flatMap(({ ports }) => ports));
    if (settings.backend_port_mode === 'exact') {
      return [{ ...lane, ports: needed, viaPortGroup: countPorts(needed) < LAST_PORT }];
    }
    return rangesFor(same, needed, settings).map((range) => ({
      ...lane,
      ports: portSet([range]),
      viaPortGroup: false,
    }));
  });
}

function rangesFor(
  demands: readonly [Demand, ...Demand[]],
  needed: PortSet,
  settings: Settings,
): readonly PortRange[] {
  const mode = settings.backend_port_mode;
  if (mode === 'unrestricted' || isPrefixSource(demands[0].source)) {
    const asked = demands.flatMap(({ isHandWritten, ports }) =>
      isHandWritten ? ports : ALL_PORTS,
    );
    return [...groupBy(asked, ({ min, max }) => `${min}-${max}`).values()].map(([range]) => range);
  }
  if (mode === 'fixed') return fixedRangesOf(settings);
  const [lowest, highest] = [needed[0], needed.at(-1)];
  return lowest && highest ? [{ min: lowest.min, max: highest.max }] : [];
}

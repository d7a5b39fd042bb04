import { joinDescriptions } from '@/lib/policy/findings/mergeable-rules';
import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { formatRange, formatRanges, type PortSet, portSet } from '@/lib/policy/port-set';
import { type RuleFields, toRule } from '@/lib/policy/rule';
import { edgesOf, intervalsOf, sameEdges } from '@/lib/policy/sets/edges';
import { type ServiceSet, servicesOf } from '@/lib/policy/sets/service-set';

import { hasPorts } from '../rule-words';
import type { PlannedRule } from './plan';

export interface FoldedPortGroup {
  id: string;
  name: string;
  ports: PortSet;
}

export interface Folded {
  rules: PlannedRule[];
  portGroups: FoldedPortGroup[];
}

interface FoldOptions {
  mostRanges: number;
  takenNames: Iterable<string>;
  newId(): string;
}

const RANGES_IN_NAME = 4;
const NO_PORTS = { port_range_min: null, port_range_max: null, port_group_id: null };

/** Equal for rules that differ in nothing but their ports. */
export function keyWithoutPorts(rule: RuleFields & { security_group_id: string }): string {
  return `${rule.security_group_id} ${fingerprintOf({ ...rule, ...NO_PORTS })}`;
}

export function hasPortRange(rule: RuleFields): boolean {
  return rule.port_range_min !== null && hasPorts(rule.protocol);
}

/**
 * Makes one rule of those that differ only in their ports. Equal ports share one port group. A rule
 * with tags or an expiry stays as it is, since they would spread to the others.
 */
export function foldRules(rules: readonly PlannedRule[], options: FoldOptions): Folded {
  const portGroups = new Map<string, FoldedPortGroup>();
  const nameFor = namer(options.takenNames);
  const runs = groupBy(rules, (rule) =>
    hasPortRange(rule) && !rule.expires_at && rule.tags.length === 0 ? keyWithoutPorts(rule) : rule,
  );
  const folded = [...runs.values()].flatMap((run) => {
    if (run.length === 1) return run;
    const ports = portsOf(run);
    if (ports.length > options.mostRanges) return run;
    const key = formatRanges(ports);
    const portGroup = portGroups.get(key) ?? { id: options.newId(), name: nameFor(ports), ports };
    portGroups.set(key, portGroup);
    const description = joinDescriptions(run);
    const rule = { ...run[0], ...NO_PORTS, port_group_id: portGroup.id, description };
    if (!sameEdges(servicesIn(run), servicesIn([rule], ports))) {
      throw new RangeError('folding would change what the rules admit');
    }
    return rule;
  });
  return { rules: folded, portGroups: [...portGroups.values()] };
}

export function portsOf(rules: readonly RuleFields[]): PortSet {
  return portSet(
    rules.map((rule) => ({ min: Number(rule.port_range_min), max: Number(rule.port_range_max) })),
  );
}

/** By the code that coverage is computed with, and not by the fold's own arithmetic. */
function servicesIn(rules: readonly PlannedRule[], ports?: PortSet): ServiceSet {
  const meanings = rules.map((rule) => toRule({ ...rule, id: '' }, ports));
  return edgesOf(meanings.flatMap((rule) => intervalsOf(servicesOf(rule))));
}

function namer(taken: Iterable<string>): (ports: PortSet) => string {
  const names = new Set(taken);
  const uses = new Map<string, number>();
  return (ports) => {
    const rest = ports.length > RANGES_IN_NAME ? `+${ports.length - RANGES_IN_NAME}-more` : '';
    const stem = `ports-${ports.slice(0, RANGES_IN_NAME).map(formatRange).join('+')}${rest}`;
    for (let use = (uses.get(stem) ?? 0) + 1; ; use++) {
      const name = use === 1 ? stem : `${stem}.${use}`;
      if (names.has(name)) continue;
      uses.set(stem, use);
      return name;
    }
  };
}

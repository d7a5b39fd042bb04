import { groupBy } from '../group-by';
import { remoteKey, type Rule } from '../rule';
import { comparePoints, countUpTo, holdsPoint, intervalsOf } from '../sets/edges';
import type { ServiceSet } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';

/** A rule at its widest: as if each group that it names held every address, or every port. */
export interface Reach extends TrafficBlock {
  readonly rule: Rule;
  readonly portGroupId: string | null;
  /** The ports that another rule can count on it for. */
  readonly lent: ServiceSet;
  readonly isDependable: boolean;
}

/** The rules of one remote. Prefixes nest or lie apart, so remotes form a tree. */
interface Node {
  readonly start: bigint;
  readonly end: bigint;
  readonly isGroup: boolean;
  parent?: Node;
  /** By their first service. */
  readonly reaches: readonly Reach[];
  readonly firsts: readonly number[];
  /** How far the services of the rules up to each one go. */
  readonly farthest: readonly number[];
}

/** Rules that together admit every service from some point up to `until`. */
interface Step {
  readonly by: readonly Reach[];
  readonly until: number;
}

/**
 * For rules of one direction and family. Gives a function that finds other rules among `kept` which
 * are sure to admit all that one does, without comparing every pair. `kept` may shrink meanwhile.
 */
export function coverFinder(
  reaches: readonly Reach[],
  kept: ReadonlySet<Reach>,
): (reach: Reach) => Reach[] | undefined {
  const byRemote = groupBy(reaches, ({ rule }) => remoteKey(rule.remote));
  const nodes = new Map([...byRemote].map(([key, same]) => [key, nodeOf(same, kept)]));
  const prefixes = [...nodes.values()]
    .filter(({ isGroup }) => !isGroup)
    .sort((a, b) => comparePoints(a.start, b.start) || comparePoints(b.end, a.end));
  prefixes.forEach((node, index) => {
    node.parent = prefixes[index - 1];
    while (node.parent && node.parent.end < node.end) node.parent = node.parent.parent;
  });
  for (const node of nodes.values()) if (node.isGroup) node.parent = nodes.get('anywhere');
  const startingAt = groupBy(prefixes, ({ start }) => start.toString(16));

  /** The node's rule that admits this service, and goes on farthest. */
  function stepIn(
    { reaches: others, firsts, farthest }: Node,
    reach: Reach,
    at: number,
  ): Step | undefined {
    let step: Step | undefined;
    const needed = reach.services.at(-1) ?? at;
    for (let index = countUpTo(firsts, at) - 1; index >= 0; index--) {
      if ((step?.until ?? at) >= Math.min(farthest[index] as number, needed)) break;
      const other = others[index] as Reach;
      const sure = other.portGroupId === reach.portGroupId ? other.services : other.lent;
      if (other === reach || !holdsPoint(sure, at) || !kept.has(other)) continue;
      const until = sure[countUpTo(sure, at)] as number;
      if (until > (step?.until ?? at)) step = { by: [other], until };
    }
    return step;
  }

  function stepAbove(own: Node, reach: Reach, at: number): Step | undefined {
    let best: Step | undefined;
    for (let node: Node | undefined = own; node; node = node.parent) {
      const step = stepIn(node, reach, at);
      if (step && step.until > (best?.until ?? at)) best = step;
    }
    return best;
  }

  /** Narrower prefixes that fill the node's addresses between them. */
  function stepInside(own: Node, reach: Reach, at: number): Step | undefined {
    const by: Reach[] = [];
    let until = Infinity;
    for (let address = own.start; address < own.end;) {
      const from = address;
      for (const node of startingAt.get(from.toString(16)) ?? []) {
        const step = node.end <= own.end && stepIn(node, reach, at);
        if (!step) continue;
        by.push(...step.by);
        [until, address] = [Math.min(until, step.until), node.end];
        break;
      }
      if (address === from) return undefined;
    }
    return { by, until };
  }

  return (reach) => {
    const own = nodes.get(remoteKey(reach.rule.remote)) as Node;
    const cover = new Set<Reach>();
    for (const [first, end] of intervalsOf(reach.services)) {
      for (let at = first; at < end;) {
        const step = stepAbove(own, reach, at) ?? stepInside(own, reach, at);
        if (!step) return undefined;
        for (const other of step.by) cover.add(other);
        at = step.until;
      }
    }
    return [...cover];
  };
}

function nodeOf(same: readonly [Reach, ...Reach[]], kept: ReadonlySet<Reach>): Node {
  const [{ rule, addresses }] = same;
  const [start = 0n, end = 0n] = addresses;
  const firstOf = ({ services }: Reach): number => services[0] ?? 0;
  const reaches = same.filter((reach) => kept.has(reach)).sort((a, b) => firstOf(a) - firstOf(b));
  let last = 0;
  const farthest = reaches.map(({ services }) => (last = Math.max(last, services.at(-1) ?? 0)));
  return {
    start,
    end,
    isGroup: 'id' in rule.remote,
    reaches,
    firsts: reaches.map(firstOf),
    farthest,
  };
}

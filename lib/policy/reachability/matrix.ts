import type { Extent } from '../evaluator';
import { isOperatorRule } from '../operator/holder';
import { type Direction, remoteKey, type Rule } from '../rule';
import { overlap } from '../sets/blocks';
import { ALL_SERVICES, servicesOf, type ServiceSet } from '../sets/service-set';
import { both, either, widen } from './extent';
import type { Peer } from './peers';

/** By sending party, then by receiving party. A cell is absent when it holds no pair of interfaces. */
export type Matrix = ReadonlyMap<string, ReadonlyMap<string, Extent>>;

/** A rule of one side that names an address of the other. */
export interface Involved {
  readonly rule: Rule;
  /** The other side lets some of the same traffic pass. */
  readonly isMatched: boolean;
  /** Operator rules let nothing of it pass between the two sides. */
  readonly isOverridden: boolean;
}

/** Costs by pairs of peers, however many interfaces each stands for. */
export function matrixOf(peers: readonly Peer[]): Matrix {
  const matrix = new Map<string, Map<string, Extent>>();
  for (const sender of peers) {
    const reached = new Map<string, Extent>();
    for (const receiver of peers) {
      if (!isPair(sender, receiver)) continue;
      const extent = between(sender, receiver);
      for (const party of receiver.parties) reached.set(party, widen(reached.get(party), extent));
    }
    for (const party of sender.parties) {
      const row = matrix.get(party) ?? new Map<string, Extent>();
      for (const [column, extent] of reached) row.set(column, widen(row.get(column), extent));
      matrix.set(party, row);
    }
  }
  return matrix;
}

/** The senders' egress rules and the receivers' ingress rules behind one cell. */
export function rulesBehind(
  peers: readonly Peer[],
  from: string,
  to: string,
): Record<Direction, Involved[]> {
  const senders = peers.filter(({ parties }) => parties.includes(from));
  const receivers = peers.filter(({ parties }) => parties.includes(to));
  return {
    egress: involved(senders, 'egress', receivers),
    ingress: involved(receivers, 'ingress', senders),
  };
}

function involved(
  holders: readonly Peer[],
  direction: Direction,
  others: readonly Peer[],
): Involved[] {
  const opposite = direction === 'ingress' ? 'egress' : 'ingress';
  const found = new Map<Rule, boolean>();
  const effective = new Set<Rule>();
  for (const holder of holders) {
    const [passedByRemote, ownByRemote] = [
      new Map<string, ServiceSet>(),
      new Map<string, ServiceSet>(),
    ];
    const isUnderOperator = holder.rules.some(isOperatorRule);
    for (const other of others.filter((peer) => isPair(holder, peer))) {
      const { sometimes } = allowance(other, opposite, holder);
      const own = isUnderOperator ? allowance(holder, direction, other).sometimes : ALL_SERVICES;
      for (const key of new Set(
        other.possibleZones.flatMap((zone) => zone.widest ?? zone.remotes),
      )) {
        passedByRemote.set(key, either(passedByRemote.get(key) ?? [], sometimes));
        ownByRemote.set(key, either(ownByRemote.get(key) ?? [], own));
      }
    }
    for (const rule of holder.rules) {
      const passed = rule.direction === direction && passedByRemote.get(remoteKey(rule.remote));
      if (!passed) continue;
      const services = servicesOf(rule);
      found.set(rule, found.get(rule) || overlap(passed, services));
      const admits = !isOperatorRule(rule) || rule.action === 'allow';
      if (
        !admits ||
        services.length === 0 ||
        overlap(ownByRemote.get(remoteKey(rule.remote)) ?? [], services)
      )
        effective.add(rule);
    }
  }
  return [...found].map(([rule, isMatched]) => ({
    rule,
    isMatched,
    isOverridden: !effective.has(rule),
  }));
}

/** What an interface sends to itself never reaches the switch. */
function isPair(a: Peer, b: Peer): boolean {
  return a !== b || a.count > 1;
}

/** Egress looks only at the destination and ingress only at the source, so each is judged alone. */
function between(sender: Peer, receiver: Peer): Extent {
  const out = allowance(sender, 'egress', receiver);
  const into = allowance(receiver, 'ingress', sender);
  return { always: both(out.always, into.always), sometimes: both(out.sometimes, into.sometimes) };
}

function allowance(holder: Peer, direction: Direction, far: Peer): Extent {
  return {
    always: holder.admits(direction, far.ownZones).always,
    sometimes: holder.admits(direction, far.possibleZones).sometimes,
  };
}

import { allowancesOf, decidesAlike } from '../evaluator';
import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { type Direction, type Remote, remoteKey } from '../rule';
import type { AddressSet } from '../sets/address-set';
import { joinByAddresses, overlap } from '../sets/blocks';
import { uniteEdges } from '../sets/edges';
import { alreadyAdmitted, type Gain, gainOver } from './gain';

/** Packets that a change newly admits, or no longer admits, told under the remote of a rule. */
export interface Effect extends Gain {
  readonly effect: 'opens' | 'closes';
  readonly direction: Direction;
  readonly family: Family;
  readonly remote: Remote;
  /** All the remote's addresses. The effect holds for fewer where the rest had the services anyway. */
  readonly wholeRemote: AddressSet;
}

const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/**
 * Together, the "opens" are exactly after minus before, and the "closes" the reverse. A rule or an
 * address list that is the same object on both sides is known to be unchanged, and costs little.
 */
export function effectsBetween(before: Filter, after: Filter): Effect[] {
  return [
    ...DIRECTIONS.flatMap((direction) => openedBy(before, after, direction)),
    ...DIRECTIONS.flatMap((direction) => openedBy(after, before, direction)).map(
      (each): Effect => ({ ...each, effect: 'closes' }),
    ),
  ];
}

/** What `after` admits and `before` does not. */
export function openedBy(before: Filter, after: Filter, direction: Direction): Effect[] {
  const isUnchanged = decidesAlike(after, before);
  const changed = allowancesOf(after, direction).filter(({ rule }) => !isUnchanged(rule));
  if (changed.length === 0) return [];
  const earlier = allowancesOf(before, direction);

  return [...groupBy(changed, ({ rule }) => rule.family)].flatMap(([family, allowances]) => {
    const atStake = uniteEdges(allowances.map(({ services }) => services));
    const admitted = alreadyAdmitted(
      earlier.filter(({ rule, services }) => rule.family === family && overlap(services, atStake)),
    );
    return [...groupBy(allowances, ({ rule }) => remoteKey(rule.remote)).values()].flatMap(
      (same) => {
        const { remote } = same[0].rule;
        const wholeRemote = remoteAddresses(remote, family, after.addresses);
        return joinByAddresses(same)
          .flatMap((wanted) => gainOver(wanted, admitted))
          .map((gain): Effect => ({
            ...gain,
            effect: 'opens',
            direction,
            family,
            remote,
            wholeRemote,
          }));
      },
    );
  });
}

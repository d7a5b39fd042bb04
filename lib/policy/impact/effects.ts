import { type Filter, remoteAddresses, ruleBlock } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { remoteKey } from '../remote-key';
import type { Direction, Remote, Rule } from '../rule';
import type { AddressSet } from '../sets/address-set';
import { meets, uniteEdges } from '../sets/edges';
import { servicesOf } from '../sets/service-set';
import { type Gain, gainOver, rivalsAmong } from './gain';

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

/** Port security off admits what these would. */
const UNFILTERED: readonly Rule[] = DIRECTIONS.flatMap((direction) =>
  ([4, 6] as const).map((family) => ({
    id: '',
    groupId: '',
    direction,
    family,
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'anywhere' },
  })),
);

/**
 * Together, the "opens" are exactly after minus before, and the "closes" the reverse. A rule or an
 * address list that is the same object on both sides is known to be unchanged, and costs little.
 */
export function effectsBetween(before: Filter, after: Filter): Effect[] {
  return [...gainedBy(after, before, 'opens'), ...gainedBy(before, after, 'closes')];
}

function gainedBy(gainer: Filter, other: Filter, effect: Effect['effect']): Effect[] {
  const otherRules = rulesOf(other);
  const common = new Set(otherRules);
  const isUnchanged = (rule: Rule): boolean =>
    common.has(rule) &&
    (!('id' in rule.remote) ||
      gainer.addresses.get(rule.remote.id) === other.addresses.get(rule.remote.id));
  const changed = rulesOf(gainer).filter((rule) => !isUnchanged(rule));

  return [...groupBy(changed, (rule) => `${rule.direction} ${rule.family}`).values()].flatMap(
    (rules) => {
      const { direction, family } = rules[0];
      const atStake = uniteEdges(rules.map(servicesOf));
      const rivals = rivalsAmong(
        otherRules
          .filter((rule) => rule.direction === direction && rule.family === family)
          .filter((rule) => meets(servicesOf(rule), atStake))
          .map((rule) => ruleBlock(rule, other.addresses)),
      );

      return [...groupBy(rules, ({ remote }) => remoteKey(remote)).values()].flatMap((same) => {
        const { remote } = same[0];
        const wholeRemote = remoteAddresses(remote, family, gainer.addresses);
        const wanted = { addresses: wholeRemote, services: uniteEdges(same.map(servicesOf)) };
        return gainOver(wanted, rivals).map((gain): Effect => ({
          ...gain,
          effect,
          direction,
          family,
          remote,
          wholeRemote,
        }));
      });
    },
  );
}

/** The rules that say what the filter admits, also with port security off. */
export function rulesOf(filter: Filter): readonly Rule[] {
  return filter.portSecurity ? filter.rules : UNFILTERED;
}

import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { isOperatorRule } from '../operator/holder';
import {
  type Above,
  type Fate,
  fatesOf,
  isConcealed,
  type Share,
  shareAt,
} from '../operator/shares';
import type { Family } from '../prefix';
import {
  type Direction,
  matchesNothing,
  type OperatorRule,
  type Remote,
  remoteKey,
  type Rule,
} from '../rule';
import { publicAmong } from '../sensitive';
import type { AddressSet } from '../sets/address-set';
import { servicesOf } from '../sets/service-set';
import { entriesOf } from './entries';
import type { Entry } from './lanes';
import type { Exposure, Limits } from './types';

export const EXCEPTIONS_NAMED = 3;

/** One source in one family. What an operator policy allows stands apart from the groups' rules. */
export interface Side {
  readonly sourceKey: string;
  readonly policyId: string | undefined;
  readonly remote: Remote;
  readonly family: Family;
  readonly addresses: AddressSet;
  readonly isPrefix: boolean;
  readonly isConcealed: boolean;
  readonly exposure: Exposure;
  /** The remotes that are taken out of all its shares, by their keys. */
  readonly except: ReadonlyMap<string, Remote>;
  readonly shares: readonly Share[];
  readonly entries: readonly Entry[];
  readonly overridden: readonly Entry[];
}

type Drawn = Share & { readonly isOverridden?: true };

export function sidesOf(
  filter: Filter,
  direction: Direction,
  concealed?: ReadonlySet<string>,
): Side[] {
  const drawn = [...fatesOf(filter, direction, concealed)].flatMap(([rule, fate]) =>
    drawnOf(rule, fate, filter),
  );
  const above = new Set<Rule>(filter.operatorRules);
  const policyOf = (rule: Rule): string | undefined => (above.has(rule) ? rule.groupId : undefined);
  const keyOf = ({ remote, rule }: Share): string =>
    sourceKeyOf(remote) + (above.has(rule) ? `@${rule.groupId}` : '');
  const bySide = groupBy(drawn, (share) => `${keyOf(share)}/${share.rule.family}`);
  return [...bySide.values()].map((all) => {
    const [{ remote, rule }] = all;
    const addresses = remoteAddresses(remote, rule.family, filter.addresses);
    const exposure =
      remote.kind === 'group' ? 'group' : publicAmong(addresses).length > 0 ? 'public' : 'private';
    const shares = all.filter(({ isOverridden }) => !isOverridden);
    const except = takenFromAll(shares);
    return {
      sourceKey: keyOf(all[0]),
      policyId: policyOf(rule),
      remote,
      family: rule.family,
      addresses,
      isPrefix: remote.kind === 'prefix',
      isConcealed: isConcealed(remote, { ...filter, concealed }),
      exposure,
      except,
      shares,
      entries: entriesAmong(shares, exposure, except),
      overridden: entriesAmong(
        all.filter(({ isOverridden }) => isOverridden),
        exposure,
        NO_REMOTES,
      ),
    };
  });
}

const NO_REMOTES: Side['except'] = new Map();

/** What a narrower side gets of a wider one. */
export function entriesAt(wider: Side, narrower: Side, above: Above): readonly Entry[] {
  const isLimited = ({ within, except }: Share): boolean => !!within || except.length > 0;
  if (narrower.isConcealed || !wider.shares.some(isLimited)) return wider.entries;
  const shares = wider.shares.flatMap((share) =>
    isLimited(share) ? (shareAt(share, narrower.addresses, above) ?? []) : share,
  );
  return entriesAmong(shares, wider.exposure, narrower.except);
}

function drawnOf(rule: Rule, { shares, overrides }: Fate, filter: Filter): readonly Drawn[] {
  const whole = { rule, remote: rule.remote, addresses: [], except: [] };
  // A rule whose group has no address yet is drawn too, faintly.
  if (shares.length + overrides.length === 0) {
    const isWaiting =
      !matchesNothing(rule) &&
      remoteAddresses(rule.remote, rule.family, filter.addresses).length === 0;
    return isWaiting ? [{ ...whole, services: servicesOf(rule) }] : [];
  }
  if (overrides.length === 0 || isOperatorRule(rule)) return shares;
  const lost = overrides.filter(({ isWhole }) => isWhole);
  return [
    ...shares,
    ...lost.map(({ by, services }): Drawn => ({
      ...whole,
      services,
      except: [by],
      isOverridden: true,
    })),
  ];
}

function takenFromAll([first, ...others]: readonly Share[]): Side['except'] {
  if (!first || first.except.length === 0) return NO_REMOTES;
  const taken = new Map(first.except.map(({ remote }) => [remoteKey(remote), remote]));
  for (const { except } of others) {
    const keys = new Set(except.map(({ remote }) => remoteKey(remote)));
    for (const key of taken.keys()) if (!keys.has(key)) taken.delete(key);
  }
  return taken;
}

function entriesAmong(shares: readonly Share[], exposure: Exposure, told: Side['except']): Entry[] {
  return shares.flatMap((share) =>
    entriesOf({ rule: share.rule, exposure, share, limits: limitsOf(share, told) }),
  );
}

/** Those that the heading has not `told` come first. */
function limitsOf({ within, except }: Share, told: Side['except']): Limits | undefined {
  if (!within && except.length === 0) return undefined;
  const isTold = ({ remote }: OperatorRule): boolean => told.has(remoteKey(remote));
  const own = except.filter((by) => !isTold(by));
  return {
    except: [...own, ...except.filter(isTold)].slice(0, EXCEPTIONS_NAMED).map(({ id }) => id),
    moreExcept: Math.max(except.length - EXCEPTIONS_NAMED, 0),
    within: within?.id,
    isNarrower: !!within || own.length > 0,
  };
}

function sourceKeyOf(remote: Remote): string {
  if (remote.kind === 'anywhere') return 'anywhere';
  if (remote.kind !== 'prefix') return `${remote.kind}:${remote.id}`;
  const { family, value, length } = remote.prefix;
  return `prefix:${family}:${value.toString(16)}:${length}`;
}

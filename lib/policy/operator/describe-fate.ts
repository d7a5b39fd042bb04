import { type Names, remoteText } from '../describe-rule';
import { groupBy } from '../group-by';
import { describeServices } from '../describe-services';
import { type OperatorRule, remoteKey, type Rule } from '../rule';
import { overlap, without } from '../sets/blocks';
import { uniteEdges } from '../sets/edges';
import { servicesOf, type ServiceSet } from '../sets/service-set';
import { type Above, type Fate, isConcealed, type Share } from './shares';

/** What one operator policy does to a rule of a security group. */
export interface OverrideNote {
  readonly policy: { readonly id: string; readonly name: string };
  /** `denies TCP 22 from 203.0.113.0/24`: it follows the policy's name. */
  readonly text: string;
}

export interface Overriding {
  /** `denied`: none of it passes by this rule. `granted`: all of it passes without this rule. */
  readonly extent: 'denied' | 'granted' | 'partly';
  readonly notes: readonly OverrideNote[];
  readonly moreNotes: number;
}

const REMOTES_NAMED = 3;
const NOTES = 4;
const LONGEST_LIST = 120;

/** `a, b, c and 4 more`. */
export function listRemotes(rules: readonly Pick<Rule, 'remote'>[], names: Names): string {
  const remotes = [...groupBy(rules, ({ remote }) => remoteKey(remote)).values()];
  const shown = remotes.slice(0, REMOTES_NAMED).map(([{ remote }]) => remoteText(remote, names));
  const more = remotes.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** `except address group hostile`, or nothing for a share that holds for all its remote. */
export function limitsText(
  { within, except }: Pick<Share, 'within' | 'except'>,
  names: Names,
): string {
  return [
    ...(within ? [`only within ${remoteText(within.remote, names)}`] : []),
    ...(except.length > 0 ? [`except ${listRemotes(except, names)}`] : []),
  ].join(', ');
}

export function servicesText(services: ServiceSet, { family }: Pick<Rule, 'family'>): string {
  const { text } = describeServices(services, family);
  return text.length > LONGEST_LIST
    ? `${text.slice(0, text.lastIndexOf(' ', LONGEST_LIST))} …`
    : text;
}

/** For the rules that are saved together, or for one. Undefined if they do all that they say. */
export function describeOverriding(
  fates: ReadonlyMap<Rule, Fate>,
  above: Above,
  names: Names,
): Overriding | undefined {
  const all = [...fates.values()];
  const isDenied = all.some(({ overrides }) => overrides.length > 0);
  const hasEffect = all.some((fate) => fate.hasEffect);
  const noteOf = ({ groupId: id }: OperatorRule, text: string): OverrideNote => ({
    policy: { id, name: names.get(id) ?? '' },
    text,
  });
  const notes = isDenied
    ? [...fates].flatMap(([rule, fate]) =>
        denials(rule, fate, above, names).map(([by, text]) => noteOf(by, text)),
      )
    : all.flatMap(({ grantedBy }) =>
        hasEffect ? [] : grantedBy.map((by) => noteOf(by, 'already allows it')),
      );
  const distinct = [...groupBy(notes, ({ policy, text }) => `${policy.id} ${text}`).values()].map(
    ([first]) => first,
  );
  if (distinct.length === 0) return undefined;
  const isPartly = hasEffect || all.some(({ shares }) => shares.length > 0);
  return {
    extent: !isDenied ? 'granted' : isPartly ? 'partly' : 'denied',
    notes: distinct.slice(0, NOTES),
    moreNotes: Math.max(distinct.length - NOTES, 0),
  };
}

function denials(
  rule: Rule,
  { overrides, shares, grantedBy }: Fate,
  above: Above,
  names: Names,
): [OperatorRule, string][] {
  const way = rule.direction === 'ingress' ? 'from' : 'to';
  const lost = uniteEdges(
    overrides.filter(({ isWhole }) => isWhole).map(({ services }) => services),
  );
  // A block list goes without saying for the ports that are lost anyway.
  const told = overrides
    .map((each) => (each.isWhole ? each : { ...each, services: without(each.services, lost) }))
    .filter(({ services }) => services.length > 0)
    .sort((a, b) => Number(b.isWhole) - Number(a.isWhole));
  const alike = groupBy(
    told,
    ({ by, isWhole, services }) => `${by.groupId} ${isWhole || services}`,
  );
  return [...alike.values()].map((same) => {
    const [{ by, isWhole }] = same;
    const services = uniteEdges(same.map((each) => each.services));
    const what = servicesText(services, rule);
    const denies = same.map((each) => each.by);
    if (!isWhole) {
      const isSure = ![rule, ...denies].some(({ remote }) => isConcealed(remote, above));
      return [
        by,
        `${isSure || rule.remote.kind === 'anywhere' ? 'denies' : 'may deny'} ${what} ${way} ${listRemotes(denies, names)}`,
      ];
    }
    const spared = [
      ...shares
        .filter((share) => overlap(share.services, services))
        .map((share) => share.within ?? share),
      ...grantedBy.filter((allow) => overlap(servicesOf(allow), services)),
    ];
    return [
      by,
      `denies ${what}${spared.length > 0 ? `, except ${way} ${listRemotes(spared, names)}` : ''}`,
    ];
  });
}

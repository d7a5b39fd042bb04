import type { Pace } from '@/lib/model/pace';
import type { Warning } from '@/lib/model/schemas/impact';
import { policiesText } from '@/lib/policy/findings/rules-above';
import { groupBy } from '@/lib/policy/group-by';
import { breakingReplies } from '@/lib/policy/impact/stateless-breaks';
import { nameOf } from '@/lib/policy/name-of';
import type { OperatorPolicy } from '@/lib/policy/operator/policy';
import { alwaysWith, shadowsOver, whateverIsListed } from '@/lib/policy/operator/shadowing';
import type { OperatorRule } from '@/lib/policy/rule';
import { sumOf } from '@/lib/policy/sum-of';

import type { Cohort } from './cohorts';
import { filtersOf, type ImpactInput } from './input';
import { namesFor } from './known-to';
import { ruleText } from './operator-notes';

interface Shadowed {
  rule: OperatorRule;
  by: OperatorRule[];
}

const PORTS_NAMED = 10;
const RULES_NAMED = 3;

/** Where a policy or a quarantine will not do what its writer expects. Only operators may read these. */
export async function operatorWarnings(input: ImpactInput, pace: Pace): Promise<Warning[]> {
  const { unfilterable } = input;
  const message = `Nothing can filter ${listOf(unfilterable, unfilterable.length)}, so this is not enforced there.`;
  return [
    ...(unfilterable.length > 0 ? [{ kind: 'unfilterable', message } as const] : []),
    ...(await statelessWarnings(input, pace)),
    ...(await shadowWarnings(input, pace)),
  ];
}

/** For the rules of the written policies that were not shadowed before. */
async function shadowWarnings(input: ImpactInput, pace: Pace): Promise<Warning[]> {
  const { before, after, reached } = input.policies;
  const shadowedAmong = async (policies: readonly OperatorPolicy[]): Promise<Shadowed[]> => {
    const rules = policies
      .filter((policy) => reached.includes(policy))
      .flatMap((policy) => {
        const above = whateverIsListed(alwaysWith(policy, policies));
        return policy.rules.map((rule) => ({ rule, above }));
      });
    const judged = await pace.map(rules, ({ rule, above }) => ({
      rule,
      by: shadowsOver(rule, above),
    }));
    return judged.filter(({ by }) => by.length > 0);
  };
  const shadowed = await shadowedAmong(after);
  if (shadowed.length === 0) return [];
  const known = new Set((await shadowedAmong(before)).map(({ rule }) => rule));
  const names = namesFor({ ...input, isExact: true }, '');
  return shadowed
    .filter(({ rule }) => !known.has(rule))
    .slice(0, RULES_NAMED)
    .map(({ rule, by }) => ({
      kind: 'shadowed_rule',
      message: `The rule that ${ruleText(rule, names)} is never reached: earlier rules of ${policiesText(by, names)} match all that it does.`,
    }));
}

async function statelessWarnings(input: ImpactInput, pace: Pace): Promise<Warning[]> {
  const { states, policies } = input;
  if (policies.reached.length === 0) return [];
  const stateless = input.cohorts.filter(
    ({ before, after, count }) =>
      count > 0 &&
      before &&
      after?.portSecurity &&
      !after.quarantine &&
      after.groupIds.some((id) => states.statelessGroups.has(id)),
  );
  const found = await pace.map(stateless, (cohort) => {
    const filters = filtersOf(input, cohort);
    const had = new Set(filters.before.operatorRules);
    const added = filters.after.operatorRules?.filter((rule) => !had.has(rule)) ?? [];
    return breakingReplies(filters, added).map((rule) => ({ rule, cohort }));
  });
  const byRule = [...groupBy(found.flat(), ({ rule }) => rule)].slice(0, RULES_NAMED);
  return byRule.map(([rule, same]) => {
    const names = namesFor({ ...input, isExact: true }, same[0].cohort.projectId);
    const start = `Where operator policy ${names.get(rule.groupId)} ${ruleText(rule, names)}`;
    const where = `in stateless groups: ${namesOf(same.map(({ cohort }) => cohort))}.`;
    const message =
      rule.action === 'deny'
        ? `${start}, it also stops replies on interfaces ${where}`
        : `${start}, the replies need a rule of their own on interfaces ${where}`;
    return { kind: 'stateless_replies', message };
  });
}

function namesOf(cohorts: readonly Cohort[]): string {
  const ports = cohorts.flatMap(({ interfaces }) => interfaces);
  return listOf(
    ports,
    sumOf(cohorts, ({ count }) => count),
  );
}

function listOf(ports: Cohort['interfaces'], count: number): string {
  const listed = ports.map(nameOf).sort().slice(0, PORTS_NAMED);
  const rest = count - listed.length;
  return new Intl.ListFormat('en').format(rest > 0 ? [...listed, `${rest} more`] : listed);
}

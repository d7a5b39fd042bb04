import { rulesOver } from '@/lib/analysis/policy-targets';
import type { Policy } from '@/lib/analysis/visible-policy';
import { firstParam, parseTableQuery, type SearchParams } from '@/lib/model/table-query';
import { captioned, type CaptionedCoverage, type MapInput } from '@/lib/policy/coverage/captions';
import { coverageOf } from '@/lib/policy/coverage/coverage';
import { describeRule, remoteText } from '@/lib/policy/describe-rule';
import { holderOf, isOperatorRule } from '@/lib/policy/operator/holder';
import { type PolicyTarget, QUARANTINE } from '@/lib/policy/operator/policy';
import { parsePorts } from '@/lib/policy/parse-ports';
import type { Direction } from '@/lib/policy/rule';

/** Whose map it is: one interface's, or that of any member of a group. */
export interface MapSubject {
  readonly target: PolicyTarget | null;
  readonly portSecurity: boolean;
  readonly interfaceId?: string;
}

export function mapInputOf(
  policy: Policy,
  { target, portSecurity, interfaceId = '' }: MapSubject,
): MapInput {
  const { rules, addresses, names, concealed, statelessGroups } = policy;
  const operatorRules = rulesOver(policy.operatorPolicies, target);
  return {
    filter: { operatorRules, rules, addresses, portSecurity },
    names,
    concealed,
    captionOf: (rule) => ({
      sentence: describeRule(rule, names),
      description: rule.description ?? '',
      groupId: rule.groupId,
      groupName: names.get(rule.groupId) ?? '',
      stateless: statelessGroups.has(rule.groupId),
      ...(isOperatorRule(rule) && {
        holder: holderOf(rule),
        remote: remoteText(rule.remote, names),
      }),
      ...(rule.groupId === QUARANTINE && { groupId: interfaceId, groupName: QUARANTINE }),
    }),
  };
}

/** The map that `?ingress-page=2&ingress-ports=1-1024` asks for, with nothing in it that the reader may not see. */
export function viewMap(
  input: MapInput,
  direction: Direction,
  params: SearchParams,
): CaptionedCoverage {
  const { page } = parseTableQuery({ page: params[`${direction}-page`] }, ['width']);
  const zoom = parsePorts(firstParam(params, `${direction}-ports`) ?? '');
  const ports = zoom.ok ? zoom.value.ranges[0] : undefined;
  return captioned(
    coverageOf(input.filter, direction, { concealed: input.concealed, page, ports }),
    input,
  );
}

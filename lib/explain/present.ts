import { describeRule, sentenceText } from '@/lib/policy/describe-rule';
import {
  caveatsOf,
  describeMiss,
  describeReason,
  describeReplies,
} from '@/lib/policy/explain/wording';
import { isOperatorRule } from '@/lib/policy/operator/holder';
import { formatAddress } from '@/lib/policy/prefix';
import type { Rule, RuleFields } from '@/lib/policy/rule';

import type { Check, Explanation } from './explain';
import type { CheckReply, ExplainReply, SwitchAnswer } from './schema';

/** `answers` are the switch's, in the order of the checks. */
export function presentExplanation(
  { verdict, summary, checks }: Explanation,
  answers: readonly SwitchAnswer[],
): ExplainReply {
  // Both ends may be in one group, but a rule has one direction, so none comes twice.
  const rules = verdict === 'allow' ? checks.flatMap(({ judgement }) => judgement.rules) : [];
  return {
    verdict,
    rule_ids: rules.map(({ id }) => id),
    summary,
    checks: checks.map((check, index) => presentCheck(check, answers[index])),
  };
}

function presentCheck({ party, packet, judgement }: Check, answer?: SwitchAnswer): CheckReply {
  const { replies } = judgement;
  const presentRule = (rule: Rule): CheckReply['rules'][number] => ({
    id: rule.id,
    ...presentHolder(rule, party.names.get(rule.groupId) ?? ''),
    text: sentenceText(describeRule(rule, party.names)),
  });
  return {
    port_id: party.id,
    port_name: party.name,
    direction: packet.direction,
    remote_ip: formatAddress(packet.remote),
    verdict: judgement.verdict,
    reason: judgement.reason,
    message: describeReason(judgement, packet, party),
    rules: judgement.rules.map(presentRule),
    passed_by: judgement.passedBy ? presentRule(judgement.passedBy) : null,
    overridden_rules: judgement.overridden?.map(presentRule) ?? [],
    nearest_misses: judgement.misses.map((miss) => ({
      ...presentRule(miss.rule),
      differences: [...miss.differences],
      message: describeMiss(miss, packet),
    })),
    suggested_rule: presentSuggestion(judgement.suggestion),
    replies: replies
      ? {
          verdict: replies.verdict,
          message: describeReplies(replies, packet),
          suggested_rule: presentSuggestion(replies.suggestion),
        }
      : null,
    caveats: caveatsOf(party.endpoint, packet, judgement),
    switch: answer ?? null,
  };
}

function presentHolder(rule: Rule, name: string): Omit<CheckReply['rules'][number], 'id' | 'text'> {
  if (!isOperatorRule(rule)) return { security_group_id: rule.groupId, security_group_name: name };
  return {
    security_group_id: null,
    security_group_name: null,
    operator_policy_id: rule.groupId,
    operator_policy_name: name,
  };
}

function presentSuggestion(fields: RuleFields | undefined): CheckReply['suggested_rule'] {
  if (!fields) return null;
  const { direction, ethertype, protocol, port_range_min, port_range_max, remote_ip_prefix } =
    fields;
  return { direction, ethertype, protocol, port_range_min, port_range_max, remote_ip_prefix };
}

import { loadPolicy } from '@/lib/analysis/visible-policy';
import type { Read } from '@/lib/model/context';
import { describeRule, type Sentence } from '@/lib/policy/describe-rule';

import { idsOf } from './matching';

/** Words rules that the viewer may see. One that was deleted just now has no words. */
export async function sentencesFor(
  read: Read,
  rules: readonly { id: string }[],
): Promise<(rule: { id: string }) => Sentence> {
  if (rules.length === 0) return () => [];
  const policy = await loadPolicy(read, { id: { in: idsOf(rules) } });
  const sentences = new Map(
    policy.rules.map((rule) => [rule.id, describeRule(rule, policy.names)]),
  );
  return ({ id }) => sentences.get(id) ?? [];
}

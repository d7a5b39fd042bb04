import type { Policy } from '@/lib/analysis/visible-policy';
import { compileAcl, TooLargeError } from '@/lib/compile/director/acl';
import { type Flow, printFlows } from '@/lib/compile/openflow/flow';
import { ruleFlows } from '@/lib/compile/openflow/rules';
import { remotesOf } from '@/lib/formats/port-security';
import type { Rule } from '@/lib/policy/rule';

const FLOWS_SHOWN = 12;

/** Each member has an id and a port number of its own, in place of these. */
const SAMPLE_PORT = { id: 1, ofport: 1 };

/** The start of what a rule becomes for each member on an agent's host, or why it is not shown. */
export type RuleFlows =
  { backendRules: number; lines: string[]; isCut: boolean } | { hidden: string };

export function flowsOfRule(policy: Policy, rule: Rule): RuleFlows {
  const { direction, family, remote } = rule;
  if ('id' in remote && policy.concealed.has(remote.id)) {
    return { hidden: "Its flows hold another project's addresses." };
  }
  try {
    const expanded = compileAcl({ ...policy, rules: [rule] })[direction];
    // One entry can come to tens of thousands of flows.
    const first: Flow[] = [];
    for (const [index, each] of expanded.slice(0, FLOWS_SHOWN + 1).entries()) {
      const start = {
        ...each,
        [direction === 'ingress' ? 'from' : 'to']: remotesOf(each).slice(0, FLOWS_SHOWN + 1),
      };
      for (const flow of ruleFlows(SAMPLE_PORT, start, { direction, index }, family)) {
        if (first.push(flow) > FLOWS_SHOWN) break;
      }
    }
    const lines = printFlows(first);
    return {
      backendRules: expanded.length,
      lines: lines.slice(0, FLOWS_SHOWN),
      isCut: lines.length > FLOWS_SHOWN,
    };
  } catch (error) {
    if (error instanceof TooLargeError) return { hidden: error.message };
    throw error;
  }
}

import { groupBy } from '@/lib/policy/group-by';
import type { FindingDraft, FindingKind } from './types';

const EXAMPLES = 3;

export const drift: FindingKind = {
  name: 'drift',
  label: 'Switch disagreed',
  find: ({ traffic }) =>
    Array.from(
      groupBy(traffic?.drift ?? [], (each) => `${each.interface.id} ${each.wasDropped}`).values(),
      (same): FindingDraft => {
        const [{ interface: port, wasDropped }] = same;
        const examples = same
          .slice(0, EXAMPLES)
          .map(({ text }) => text)
          .join('; ');
        const more = same.length > EXAMPLES ? `; and ${same.length - EXAMPLES} more` : '';
        return {
          severity: wasDropped ? 'medium' : 'high',
          subject: { kind: 'interface', ...port, isFiltered: true },
          title: wasDropped
            ? 'The switch dropped traffic that the rules allow'
            : 'The switch passed traffic that no rule allows',
          detail: `${examples}${more}. Something besides these rules decided, such as a foreign ACL or flow. Explain asks the switch whether it still does.`,
          ruleIds: [],
          fix: {
            title: 'Mark as dealt with',
            edits: [{ type: 'forget-drift', ids: same.map(({ id }) => id).sort() }],
          },
        };
      },
    ),
};

import type { ReactNode } from 'react';

import { CodeBlock } from '@/components/ui/code-block';
import { counted } from '@/components/ui/text';
import type { RuleFlows } from '@/lib/views/rule-flows';

export function RuleFlowsDetails({ flows }: { flows: RuleFlows }): ReactNode {
  if ('hidden' in flows)
    return <p className="text-xs text-faint">On Open vSwitch: {flows.hidden}</p>;
  if (flows.backendRules === 0)
    return <p className="text-xs text-faint">On Open vSwitch: no rule.</p>;
  return (
    <details className="space-y-2">
      <summary className="cursor-pointer py-1 text-xs text-faint hover:text-ink">
        On Open vSwitch: {counted(flows.backendRules, 'rule')} for each member, in{' '}
        {flows.isCut && 'more than '}
        {counted(flows.lines.length, 'flow')}
      </summary>
      <CodeBlock label="flows" code={flows.lines.join('\n')} />
    </details>
  );
}

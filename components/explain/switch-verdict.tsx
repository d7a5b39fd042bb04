import type { ReactNode } from 'react';

import { CodeBlock } from '@/components/ui/code-block';
import { Notice } from '@/components/ui/notice';
import type { SwitchAnswer } from '@/lib/explain/schema';

const LOOKS = {
  agrees: { tone: 'info', title: 'The switch agrees' },
  disagrees: { tone: 'danger', title: 'The switch disagrees' },
  not_enforced_yet: { tone: 'warn', title: 'Not enforced yet' },
  unavailable: { tone: 'warn', title: 'The switch could not be asked' },
} as const;

export function SwitchVerdict({ answer }: { answer: SwitchAnswer }): ReactNode {
  return (
    <div className="space-y-2">
      <Notice {...LOOKS[answer.agreement]}>{answer.message}</Notice>
      {answer.trace && (
        <details>
          <summary className="w-fit cursor-pointer rounded-xs py-1 text-xs text-muted hover:text-ink">
            Full trace
          </summary>
          <CodeBlock code={answer.trace} label="trace" />
        </details>
      )}
    </div>
  );
}

export function AskingSwitch(): ReactNode {
  return <Notice title="Asking the switch">It traces the packet through its own flows.</Notice>;
}

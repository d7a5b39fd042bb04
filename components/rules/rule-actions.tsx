'use client';

import { Copy, Pencil, Tag, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ConfirmActionDialog } from '@/components/form/confirm-action';
import { PanelButton } from '@/components/ui/button';
import { ActionsMenu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { useRouter } from '@/components/ui/navigation';
import { useHref } from '@/components/ui/use-href';
import { deleteRuleAction } from '@/lib/panel/actions/security-groups';
import { type Sentence, sentenceText } from '@/lib/policy/describe-rule';

interface RuleActionsProps {
  id: string;
  revision: number;
  sentence: Sentence;
  disabledReason: string | undefined;
}

export function RuleActions({
  id,
  revision,
  sentence,
  disabledReason,
}: RuleActionsProps): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  const [isDeleting, setDeleting] = useState(false);
  const text = sentenceText(sentence);
  const open = (panel: string): void =>
    router.push(hrefWith({ panel, item: id }), { scroll: false });
  return (
    <div className="-my-1 -mr-2 flex justify-end">
      <PanelButton
        panel="edit-rule"
        item={id}
        variant="ghost"
        size="icon"
        aria-label={`Edit rule: ${text}`}
        disabledReason={disabledReason}
      >
        <Pencil />
      </PanelButton>
      <ActionsMenu label={`More for rule: ${text}`}>
        <MenuItem onSelect={() => open('clone-rule')} disabledReason={disabledReason}>
          <Copy /> Clone
        </MenuItem>
        <MenuItem onSelect={() => open('rule-tags')}>
          <Tag /> Tags
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDeleting(true)} disabledReason={disabledReason}>
          <Trash2 /> Delete
        </MenuItem>
      </ActionsMenu>
      {isDeleting && (
        <ConfirmActionDialog
          title="Delete this rule?"
          description="Traffic that no other rule allows will be dropped, open connections included."
          details={
            <p className="rounded-md border bg-sunken px-3 py-2">
              <RuleSentence sentence={sentence} />
            </p>
          }
          confirmLabel="Delete rule"
          action={(context) => deleteRuleAction({ id, revision }, context)}
          previewed
          success="Rule deleted"
          onClose={() => setDeleting(false)}
        />
      )}
    </div>
  );
}

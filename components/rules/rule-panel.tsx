'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';

import { EmptyState } from '@/components/ui/empty-state';
import { SidePanel } from '@/components/ui/side-panel';
import { nameOf } from '@/components/ui/text';
import { prefilledForm } from '@/lib/policy/rule-form/prefill';
import type { RuleEditorView } from '@/lib/views/rule-editor';
import type { GroupView } from '@/lib/views/security-groups';

import { RuleEditor } from './rule-editor';

const TITLES = { 'new-rule': 'New rule', 'edit-rule': 'Edit rule', 'clone-rule': 'Clone rule' };

interface RulePanelProps extends RuleEditorView {
  panel: keyof typeof TITLES;
  group: GroupView;
}

export function RulePanel({
  panel,
  group,
  choices,
  isUnderPolicy,
  rule: current,
}: RulePanelProps): ReactNode {
  // If the rule is deleted while it is open, what the user has typed stays, and saves as a new one.
  const [opened] = useState(current);
  const rule = current ?? opened;
  const prefill = useSearchParams().get('item') ?? '';
  if (panel !== 'new-rule' && !rule) {
    return (
      <SidePanel title={TITLES[panel]}>
        {() => (
          <EmptyState title="This rule is not in the group">It may have been deleted.</EmptyState>
        )}
      </SidePanel>
    );
  }
  const wasDeleted = panel === 'edit-rule' && !current;
  return (
    <RuleEditor
      title={wasDeleted ? 'Add the deleted rule again' : TITLES[panel]}
      group={{
        id: group.id,
        name: nameOf(group),
        projectName: group.projectName,
        stateful: group.stateful,
      }}
      initial={rule && panel !== 'new-rule' ? rule.form : prefilledForm(prefill)}
      edited={panel === 'edit-rule' ? current : undefined}
      choices={choices}
      isUnderPolicy={isUnderPolicy}
      disabledReason={group.denial}
    />
  );
}

'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { splitTags } from '@/components/tags/split-tags';
import { ListField } from '@/components/ui/field';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { setTagsAction } from '@/lib/panel/actions/tags';

interface RuleTagsPanelProps {
  rule: SecurityGroupRule;
  disabledReason: string | undefined;
}

export function RuleTagsPanel({ rule, disabledReason }: RuleTagsPanelProps): ReactNode {
  const form = useForm({
    initial: { tags: rule.tags.join(', ') },
    revision: rule.revision_number,
    submit: ({ tags }, context, revision) =>
      setTagsAction('rule', { id: rule.id, revision }, splitTags(tags), context),
    success: 'Tags saved',
  });
  return (
    <FormPanel
      form={form}
      title="Tags of this rule"
      submitLabel="Save tags"
      disabledReason={disabledReason}
    >
      <ListField label="Tags, separated by commas" mono={false} autoFocus {...form.field('tags')} />
    </FormPanel>
  );
}

'use client';

import { type ReactNode, useState } from 'react';

import { InlineForm } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ListField } from '@/components/ui/field';
import type { ProjectSubject } from '@/lib/model/subject';
import { setTagsAction } from '@/lib/panel/actions/tags';

import { splitTags } from './split-tags';
import { TagList } from './tag-list';

interface TagsCardProps {
  subject: ProjectSubject;
  tags: readonly string[];
  revision: number;
  disabledReason?: string;
}

export function TagsCard(props: TagsCardProps): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const toggle = (
    <Button
      variant="ghost"
      size="sm"
      disabledReason={props.disabledReason}
      onClick={() => setEditing(!isEditing)}
    >
      {isEditing ? 'Cancel' : 'Edit tags'}
    </Button>
  );
  return (
    <Card title="Tags" actions={toggle}>
      {isEditing ? (
        <TagsForm {...props} onSaved={() => setEditing(false)} />
      ) : (
        <TagList tags={props.tags} />
      )}
      {!isEditing && props.tags.length === 0 && <p className="text-faint">No tags.</p>}
    </Card>
  );
}

function TagsForm({
  subject,
  tags,
  revision,
  onSaved,
}: TagsCardProps & { onSaved: () => void }): ReactNode {
  const form = useForm({
    initial: { tags: tags.join(', ') },
    revision,
    submit: (values, context, seen) =>
      setTagsAction(
        subject.kind,
        { id: subject.id, revision: seen },
        splitTags(values.tags),
        context,
      ),
    success: 'Tags saved',
    onSuccess: onSaved,
  });
  return (
    <InlineForm form={form} submitLabel="Save tags">
      <ListField
        label="Tags, separated by commas"
        mono={false}
        autoFocus
        placeholder="production, team:web"
        {...form.field('tags')}
      />
    </InlineForm>
  );
}

import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { counted, nameOf } from '@/components/ui/text';
import type { GroupView } from '@/lib/views/security-groups';
import type { Usage } from '@/lib/views/usage';

const DEFAULT_GROUP =
  "Only an operator can delete a project's default group, and a fresh one then takes its place.";

interface DeleteEffectProps {
  group: GroupView;
  usage: Usage;
  /** The project that the viewer is working in. */
  projectId: string;
}

export function DeleteEffect({ group, usage, projectId }: DeleteEffectProps): ReactNode {
  // An operator is shown every project's rules, under the name of each project but their own.
  const ownerName = projectId === group.project_id ? undefined : group.projectName;
  const others = usage.groups.filter(({ id }) => id !== group.id);
  const referring = others.filter(({ otherProjectName }) => otherProjectName === ownerName);
  const isBorrowed = usage.elsewhere.rules > 0 || referring.length < others.length;
  return (
    <div className="space-y-2">
      <p>
        {group.memberCount > 0
          ? `This is refused while the group has members, and it has ${group.memberCount}.`
          : `Its ${counted(group.ruleCount, 'rule')} and its shares go with it. This cannot be undone.`}
      </p>
      {group.name === 'default' && <p>{DEFAULT_GROUP}</p>}
      {isBorrowed && <p>It is refused while other projects name it in a rule.</p>}
      {referring.length > 0 && (
        <>
          <p>These rules name it, and are deleted too:</p>
          <ul
            aria-label="Rules that are deleted too"
            tabIndex={0}
            className="max-h-48 space-y-1.5 overflow-y-auto rounded-md border bg-sunken px-3 py-2"
          >
            {referring.flatMap((other) =>
              other.rules.map(({ id, sentence }) => (
                <li key={id}>
                  <span className="font-medium text-ink">{nameOf(other)}:</span>{' '}
                  <RuleSentence sentence={sentence} />
                </li>
              )),
            )}
            {usage.unlisted > 0 && <li>And {counted(usage.unlisted, 'more rule')}.</li>}
          </ul>
        </>
      )}
    </div>
  );
}

'use client';

import { type ReactNode, useState } from 'react';

import { useActor } from '@/components/session/actor';
import { Button } from '@/components/ui/button';
import { TextField } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import { denialReason } from '@/lib/auth/permissions';
import type { ImportSummary } from '@/lib/transfer/import/schema';
import { describeShortfall } from '@/lib/transfer/import/wording';

import type { Import } from './use-import';

type ChoicesProps = Pick<Import, 'choices' | 'choose'> & {
  preview: ImportSummary;
  disabled: boolean;
};

export function ImportChoices({ preview, choices, choose, disabled }: ChoicesProps): ReactNode {
  const { fold, rules, shortfalls } = preview;
  const denial = denialReason(useActor(), 'quota:manage');
  return (
    <>
      {fold.after < fold.before && (
        <CheckboxField
          label={`Fold ${counted(fold.before, 'rule')} into ${fold.after.toLocaleString('en-US')}`}
          hint={`Rules that differ only in their ports become one, with ${counted(fold.port_groups, 'new port group')} in all. They admit exactly the same.`}
          value={!!choices.fold}
          disabled={disabled}
          onChange={(value) => choose({ fold: value })}
        />
      )}
      {(rules.unlisted > 0 || choices.replace) && (
        <CheckboxField
          label="Remove the rules that the file lacks"
          hint="Its groups then admit what it says, and no more. Other groups are left alone."
          value={!!choices.replace}
          disabled={disabled}
          onChange={(value) => choose({ replace: value })}
        />
      )}
      {shortfalls.length > 0 && (
        <Notice tone={choices.raise_quota ? 'info' : 'warn'} title="This needs a higher quota">
          {shortfalls.map((shortfall) => (
            <p key={shortfall.resource}>{describeShortfall(shortfall)}</p>
          ))}
          <CheckboxField
            label="Raise the quota as part of the import"
            hint={denial}
            value={!!choices.raise_quota}
            disabled={disabled || !!denial}
            onChange={(value) => choose({ raise_quota: value })}
          />
        </Notice>
      )}
    </>
  );
}

export function GroupChoice({ choose }: Pick<Import, 'choose'>): ReactNode {
  const [group, setGroup] = useState('');
  return (
    <form
      className="space-y-3 rounded-lg border bg-surface p-4"
      onSubmit={(event) => {
        event.preventDefault();
        choose({ group });
      }}
    >
      <TextField
        label="Security group"
        hint="The file does not say which group its rules are in. Name a new one, or one that exists."
        value={group}
        onChange={setGroup}
      />
      <Button type="submit">Preview</Button>
    </form>
  );
}

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

import type { Form } from '@/components/form/use-form';
import { Button } from '@/components/ui/button';
import type { Names } from '@/lib/policy/describe-rule';
import type { FormField, Remark, RuleForm } from '@/lib/policy/rule-form/form';
import type { FormReading } from '@/lib/policy/rule-form/read-form';
import type { Choice, RuleChoices } from '@/lib/views/rule-editor';

/** What each part of the rule editor is given. */
export interface Editing {
  form: Form<RuleForm>;
  reading: FormReading;
  choices: RuleChoices;
  names: Names;
}

export type Fix = NonNullable<Remark['fixes']>[number];

const SUGGESTED = 3;

/** The choices whose names hold what was typed. */
export function matching(choices: readonly Choice[], typed: string): Choice[] {
  const text = typed.trim().toLowerCase();
  if (text === '') return [];
  return choices.filter(({ name }) => name.toLowerCase().includes(text)).slice(0, SUGGESTED);
}

export function ChoiceLabel({ name, sharedBy, detail }: Choice & { detail?: string }): ReactNode {
  return (
    <span className="min-w-0">
      <span className="block truncate">
        {name}
        {sharedBy !== undefined && <span className="text-xs text-faint"> from {sharedBy}</span>}
      </span>
      {detail && <span className="block truncate font-mono text-xs text-faint">{detail}</span>}
    </span>
  );
}

interface RemarksProps extends Pick<Editing, 'form' | 'reading'> {
  field: FormField;
  /** Offered besides the fixes of the field's own problem. */
  suggestions?: readonly Fix[];
}

/** A field's notices and one-click fixes. A problem that has a fix is told at once, before Save. */
export function Remarks({ form, reading, field, suggestions = [] }: RemarksProps): ReactNode {
  const problem = reading.problems.find((remark) => remark.field === field && remark.fixes);
  const notices = reading.notices.filter((remark) => remark.field === field);
  const isTold = (remark: Remark): boolean => remark.message === form.field(field).error;
  const buttons = (fixes: readonly Fix[] = []): ReactNode =>
    fixes.map(({ label, patch }, index) => (
      <Button key={index} size="sm" className="max-w-full" onClick={() => form.set(patch)}>
        <span className="truncate">{label}</span>
      </Button>
    ));

  return (
    <div aria-live="polite" className="space-y-2 text-xs not-empty:mt-2">
      {[problem ?? [], notices].flat().map((remark) => (
        <div key={remark.message} className="flex flex-wrap items-center gap-1.5">
          {!isTold(remark) && (
            <p className="mr-1 flex gap-1.5 wrap-anywhere text-warn">
              <TriangleAlert className="mt-px" />
              {remark.message}
            </p>
          )}
          {buttons(remark.fixes)}
        </div>
      ))}
      {suggestions.length > 0 && (
        <div className="flex flex-wrap gap-1.5">{buttons(suggestions)}</div>
      )}
    </div>
  );
}

/** While text cannot be read, its field says why in place of its usual hint. */
export function hintFor({ form, reading }: Editing, field: FormField, usual: string): string {
  const problem = reading.problems.find((remark) => remark.field === field && !remark.fixes);
  return problem && form.values[field].trim() !== '' ? problem.message : usual;
}

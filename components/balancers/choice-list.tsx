'use client';

import { type ReactNode, useId } from 'react';

import { type Bound, FieldNote, type FieldText } from '@/components/ui/field';
import { nameOf } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import type { Named } from '@/lib/resources/clusters/schema';

interface ChoiceListProps extends FieldText, Bound<string[]> {
  choices: readonly Named[];
}

/** Picks any number of objects, by id. */
export function ChoiceList({
  label,
  hint,
  error,
  choices,
  value,
  onChange,
}: ChoiceListProps): ReactNode {
  const noteId = useId();
  const toggle = (id: string, isOn: boolean): void =>
    onChange(isOn ? [...value, id].sort() : value.filter((other) => other !== id));
  return (
    <fieldset aria-describedby={noteId} className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="max-h-40 space-y-1 overflow-y-auto rounded-md border border-line-strong px-2.5 py-2">
        {choices.length === 0 && <p className="text-faint">There is none to choose.</p>}
        {choices.map((choice) => (
          <CheckboxField
            key={choice.id}
            label={nameOf(choice)}
            value={value.includes(choice.id)}
            onChange={(isOn) => toggle(choice.id, isOn)}
          />
        ))}
      </div>
      <FieldNote id={noteId} hint={hint} error={error} />
    </fieldset>
  );
}

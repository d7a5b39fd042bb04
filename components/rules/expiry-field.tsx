'use client';

import { type ReactNode, useState } from 'react';

import { type Bound, SelectField, TextField } from '@/components/ui/field';
import { expiresAtOf, LIFETIMES } from '@/lib/policy/rule-form/expiry';

/** The value while a time is being typed. It is no time, so it cannot be saved. */
const UNFINISHED = 'at';

const OPTIONS = [
  { value: '', label: 'Never' },
  ...[...LIFETIMES].map(([value, length]) => ({ value, label: `${length} after saving` })),
  { value: UNFINISHED, label: 'At a set time' },
];

export function expiryProblem(expiry: string): string | undefined {
  if (expiry === UNFINISHED) return 'Give both the date and the time.';
  const time = expiresAtOf(expiry, Date.now());
  return time && Date.parse(time) <= Date.now() ? 'This time has passed.' : undefined;
}

export function ExpiryField({
  name,
  value,
  onChange,
  error,
}: Bound<string> & { error?: string }): ReactNode {
  // A half-typed year is a date too, and must not be rewritten under the user's hands.
  const [typed, setTyped] = useState<{ text: string; value: string }>();
  const isSetTime = value !== '' && !LIFETIMES.has(value);
  return (
    <div className="grid items-start gap-x-3 gap-y-4 sm:grid-cols-2">
      <SelectField
        label="Expires"
        name={isSetTime ? `${name}-choice` : name}
        options={OPTIONS}
        value={isSetTime ? UNFINISHED : value}
        onChange={onChange}
        hint={value !== '' && 'The rule is then removed.'}
        error={isSetTime ? undefined : error}
      />
      {isSetTime && (
        <TextField
          label="Date and time"
          name={name}
          type="datetime-local"
          max="9999-12-31T23:59"
          hint={`In ${Intl.DateTimeFormat().resolvedOptions().timeZone} time.`}
          error={error}
          value={typed?.value === value ? typed.text : toLocalTime(value)}
          onChange={(text) => {
            const time = new Date(text).toJSON() ?? UNFINISHED;
            setTyped({ text, value: time });
            onChange(time);
          }}
        />
      )}
    </div>
  );
}

function toLocalTime(value: string): string {
  if (value === UNFINISHED) return '';
  const time = new Date(value);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

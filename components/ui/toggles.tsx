'use client';

import { RadioGroup, Switch } from 'radix-ui';
import { type ReactNode, useId } from 'react';

import { type Bound, FieldNote, type FieldText, type Option } from './field';

type ToggleProps = FieldText & Bound<boolean> & { disabled?: boolean };

export function CheckboxField({
  label,
  hint,
  error,
  value,
  onChange,
  name,
  disabled,
}: ToggleProps): ReactNode {
  const id = useId();
  return (
    <div className="flex gap-2.5">
      <input
        id={id}
        type="checkbox"
        name={name}
        checked={value}
        disabled={disabled}
        aria-describedby={`${id}-note`}
        aria-invalid={error ? true : undefined}
        className="mt-0.5 size-4 shrink-0 accent-ink"
        onChange={(event) => onChange(event.target.checked)}
      />
      <div className="min-w-0">
        <label htmlFor={id} className="wrap-anywhere">
          {label}
        </label>
        <FieldNote id={`${id}-note`} hint={hint} error={error} />
      </div>
    </div>
  );
}

export function SwitchField({
  label,
  hint,
  error,
  value,
  onChange,
  name,
  disabled,
}: ToggleProps): ReactNode {
  const id = useId();
  return (
    <div className="flex justify-between gap-6">
      <div className="min-w-0">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <FieldNote id={`${id}-note`} hint={hint} error={error} />
      </div>
      <Switch.Root
        id={id}
        name={name}
        checked={value}
        disabled={disabled}
        aria-describedby={`${id}-note`}
        aria-invalid={error ? true : undefined}
        className="h-5 w-8 shrink-0 rounded-full bg-faint/60 p-0.5 disabled:cursor-not-allowed disabled:opacity-50 aria-checked:bg-ink"
        onCheckedChange={onChange}
      >
        <Switch.Thumb className="block size-4 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3" />
      </Switch.Root>
    </div>
  );
}

type SegmentedProps<Value extends string> = FieldText &
  Bound<Value> & { options: readonly Option<Value>[]; hideLabel?: boolean };

/** A few exclusive choices, side by side. To assistive tools it is a group of radio buttons. */
export function Segmented<Value extends string>({
  label,
  hideLabel,
  hint,
  error,
  options,
  name,
  value,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <div id={id} className={hideLabel ? 'sr-only' : 'mb-1.5 font-medium'}>
        {label}
      </div>
      <RadioGroup.Root
        name={name}
        value={value}
        aria-labelledby={id}
        aria-describedby={`${id}-note`}
        aria-invalid={error ? true : undefined}
        className="relative flex flex-wrap gap-0.5 rounded-md bg-hover p-0.5"
        onValueChange={(chosen) => onChange(chosen as Value)}
      >
        {options.map((option) => (
          <RadioGroup.Item
            key={option.value}
            value={option.value}
            disabled={option.disabled}
            className={[
              'h-7 grow rounded-[5px] px-2.5 font-medium whitespace-nowrap text-muted',
              'ring-line-strong enabled:hover:text-ink disabled:cursor-not-allowed',
              'disabled:opacity-50 aria-checked:bg-surface aria-checked:text-ink aria-checked:ring',
            ].join(' ')}
          >
            {option.label}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
  );
}

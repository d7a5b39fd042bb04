'use client';

import { clsx } from 'clsx';
import { ChevronDown, CircleAlert } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

export interface FieldText {
  label: string;
  /** Stands under the control, and gives way to the error. */
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
}

export interface Bound<Value> {
  name?: string;
  value: Value;
  onChange: (value: Value) => void;
}

interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': true | undefined;
}

/** A label, a control of any kind, and its hint or error, tied together for screen readers. */
export function Field({
  label,
  hint,
  error,
  optional,
  children,
}: FieldText & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <div className="mb-1.5 flex items-baseline justify-between">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-faint">Optional</span>}
      </div>
      {children({ id, 'aria-describedby': `${id}-note`, 'aria-invalid': error ? true : undefined })}
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
  );
}

export function FieldNote({
  id,
  hint,
  error,
}: Pick<FieldText, 'hint' | 'error'> & { id: string }): ReactNode {
  return (
    <div id={id} aria-live="polite" className="text-xs wrap-anywhere text-faint not-empty:mt-1.5">
      {error ? (
        <p className="flex gap-1.5 text-danger">
          <CircleAlert className="mt-px" />
          {error}
        </p>
      ) : (
        hint
      )}
    </div>
  );
}

type TextProps<Tag extends 'input' | 'textarea'> = FieldText &
  Bound<string> & { mono?: boolean } & Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

export function TextField({
  label,
  hint,
  error,
  optional,
  mono,
  onChange,
  ...input
}: TextProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} error={error} optional={optional}>
      {(control) => (
        <input
          autoComplete="off"
          spellCheck={false}
          {...input}
          {...control}
          className={clsx('control', mono && 'font-mono')}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

/** Grows with its text. Enter submits as in any field; Shift-Enter and pasting give new lines. */
export function ListField({
  label,
  hint,
  error,
  optional,
  mono = true,
  onChange,
  ...area
}: TextProps<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint} error={error} optional={optional}>
      {(control) => (
        <textarea
          rows={1}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          {...area}
          {...control}
          className={clsx(
            'block field-sizing-content max-h-48 control resize-none py-[5px]',
            mono && 'font-mono',
          )}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
      )}
    </Field>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

type SelectProps<Value extends string> = FieldText &
  Bound<Value> & { options: readonly Option<Value>[]; placeholder?: string; disabled?: boolean };

export function SelectField<Value extends string>({
  options,
  placeholder,
  disabled,
  name,
  value,
  onChange,
  ...text
}: SelectProps<Value>): ReactNode {
  return (
    <Field {...text}>
      {(control) => (
        <div className="relative">
          <select
            {...control}
            name={name}
            value={value}
            disabled={disabled}
            className="control appearance-none truncate pr-8"
            onChange={(event) => onChange(event.target.value as Value)}
          >
            {placeholder && <option value="">{placeholder}</option>}
            {options.map((option) => (
              <option key={option.value} value={option.value} disabled={option.disabled}>
                {option.label}
              </option>
            ))}
          </select>
          <ChevronDown className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-faint" />
        </div>
      )}
    </Field>
  );
}

'use client';

import { ChevronDown, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';

import { Button } from '@/components/ui/button';
import { type Bound, Field, type FieldText } from '@/components/ui/field';
import { Menu } from '@/components/ui/menu';

interface TokenFieldProps extends FieldText, Bound<string> {
  placeholder: string;
  /** What was chosen in place of typing. */
  token: { icon: ReactNode; text: string } | undefined;
  onRemoveToken: () => void;
  menu: ReactNode;
  takesFirstFocus?: boolean;
}

/** One box for a typed list or for something chosen from a menu. Choosing never clears the text. */
export function TokenField(props: TokenFieldProps): ReactNode {
  const { label, hint, error, token, value, onRemoveToken } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  const trigger = (
    <Button variant="ghost" size="sm" className="my-px">
      Choose <span className="sr-only">{label.toLowerCase()}</span> <ChevronDown />
    </Button>
  );
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => (
        <div
          className={[
            'flex control items-start gap-1.5 pr-px -outline-offset-1 outline-focus',
            'has-aria-invalid:border-danger has-aria-invalid:outline-danger',
            'has-[textarea:focus]:outline-2',
          ].join(' ')}
        >
          {token && (
            <span
              id={`${control.id}-token`}
              className="mt-[3px] -ml-[7px] flex h-6 min-w-0 items-center gap-1.5 rounded bg-hover pl-1.5 text-sm font-medium"
            >
              {token.icon}
              <span className="truncate">{token.text}</span>
              <Button
                variant="ghost"
                size="icon-sm"
                aria-label={`Remove ${token.text}`}
                onClick={() => {
                  onRemoveToken();
                  area.current?.focus();
                }}
              >
                <X />
              </Button>
            </span>
          )}
          <textarea
            {...control}
            aria-describedby={`${token ? `${control.id}-token ` : ''}${control['aria-describedby']}`}
            ref={area}
            name={props.name}
            rows={1}
            value={value}
            placeholder={token ? undefined : props.placeholder}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            data-autofocus={props.takesFirstFocus || undefined}
            className="field-sizing-content max-h-40 w-0 min-w-8 grow resize-none py-[5px] font-mono leading-5 outline-none placeholder:text-faint"
            onChange={(event) => props.onChange(event.target.value)}
            onKeyDown={(event) => {
              if (event.key === 'Backspace' && value === '' && !event.repeat) onRemoveToken();
              if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
          <Menu trigger={trigger}>{props.menu}</Menu>
        </div>
      )}
    </Field>
  );
}

import type { ReactNode } from 'react';

import { Button } from '@/components/ui/button';
import { type Bound, type FieldText, ListField } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { parseAddresses, splitList } from '@/lib/policy/parse-addresses';
import { formatAddress, formatPrefix, networkOf } from '@/lib/policy/prefix';

import { AddressList } from './address-list';
import { addressesOf } from './typed-addresses';

const NOTICES_SHOWN = 5;

/** Addresses as text, read back while typed. It points out whatever means more than it seems to. */
export function AddressesField({
  hint = 'IPv4 or IPv6, separated by commas, spaces or lines.',
  ...field
}: Bound<string> & Omit<FieldText, 'label'>): ReactNode {
  const parsed = parseAddresses(field.value);
  const { prefixes = [], widened = [] } = parsed.ok ? parsed.value : {};
  const echo = parsed.ok ? (
    <p>
      <span className="text-ink">
        <AddressList addresses={addressesOf(field.value)} />
      </span>{' '}
      · {counted(prefixes.length, 'entry', 'entries')}
    </p>
  ) : (
    <p className="text-muted">{parsed.message}</p>
  );

  function replace(text: string, replacement: string): void {
    field.onChange(
      splitList(field.value)
        .map((token) => (token === text ? replacement : token))
        .join(', '),
    );
  }

  return (
    <div className="space-y-3">
      <ListField
        {...field}
        label="Addresses"
        placeholder="192.0.2.0/24, 198.51.100.7"
        hint={field.value.trim() === '' ? hint : echo}
      />
      {widened.slice(0, NOTICES_SHOWN).map(({ text, prefix }) => (
        <Notice key={text} tone="warn">
          <p>
            <code>{text}</code> is the whole of <code>{formatPrefix(networkOf(prefix))}</code>.
          </p>
          <Button size="sm" onClick={() => replace(text, formatAddress(prefix))}>
            Use only {formatAddress(prefix)}
          </Button>
        </Notice>
      ))}
      {widened.length > NOTICES_SHOWN && (
        <Notice tone="warn">And {widened.length - NOTICES_SHOWN} more like these.</Notice>
      )}
      {prefixes
        .filter(({ length }) => length === 0)
        .map((prefix) => (
          <Notice key={prefix.family} tone="warn">
            <p>
              <code>{formatPrefix(prefix)}</code> is every IPv{prefix.family} address, the whole
              internet included.
            </p>
          </Notice>
        ))}
    </div>
  );
}

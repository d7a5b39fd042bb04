import type { ReactNode } from 'react';

interface AddressListProps {
  addresses: readonly string[];
  /** How many there are in all, when only the first are given. */
  total?: number;
  limit?: number;
}

export function AddressList({
  addresses,
  total = addresses.length,
  limit = 8,
}: AddressListProps): ReactNode {
  const shown = addresses.slice(0, limit);
  return (
    <span className="font-mono break-words">
      {shown.join(', ')}
      {total > shown.length && (
        <span className="font-sans text-xs text-faint">
          {' '}
          and {(total - shown.length).toLocaleString('en-US')} more
        </span>
      )}
    </span>
  );
}

import type { ReactNode } from 'react';

import { type Bound, type FieldText, TextField } from '@/components/ui/field';
import { usableRange } from '@/lib/policy/address-pool';
import { formatAddress, formatPrefix, type Prefix } from '@/lib/policy/prefix';

import { cidrOf } from './subnet-values';

export function CidrField(field: Bound<string> & FieldText): ReactNode {
  const cidr = cidrOf(field.value);
  return (
    <TextField
      {...field}
      mono
      placeholder="10.0.0.0/24"
      hint={cidr ? <Echo cidr={cidr} /> : 'An IPv4 or IPv6 prefix. It cannot be changed later.'}
    />
  );
}

function Echo({ cidr }: { cidr: Prefix }): ReactNode {
  const { start, end } = usableRange(cidr);
  const show = (value: bigint) => <code>{formatAddress({ family: cidr.family, value })}</code>;
  return (
    <p>
      <code className="text-ink">{formatPrefix(cidr)}</code> · {show(start)} to {show(end)}
    </p>
  );
}

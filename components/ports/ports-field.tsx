'use client';

import type { ReactNode } from 'react';

import { type Bound, type FieldText, ListField } from '@/components/ui/field';
import { counted } from '@/components/ui/text';
import { parsePorts } from '@/lib/policy/parse-ports';
import { countPorts, portSet } from '@/lib/policy/port-set';

import { PortList } from './port-list';

type PortsFieldProps = Bound<string> & Partial<FieldText> & { placeholder?: string };

/** Ports as text, read back while they are typed. The form decides what to do with a protocol. */
export function PortsField({
  label = 'Ports',
  hint = 'Numbers, ranges and service names, separated by commas or spaces.',
  placeholder = '80, 443, 500-600, ssh',
  ...field
}: PortsFieldProps): ReactNode {
  const echo = field.value.trim() === '' ? hint : <Echo text={field.value} />;
  return <ListField {...field} label={label} placeholder={placeholder} hint={echo} />;
}

function Echo({ text }: { text: string }): ReactNode {
  const parsed = parsePorts(text);
  // Half-typed text is not yet a mistake, so this is not shown as an error.
  if (!parsed.ok) return <p className="text-muted">{parsed.message}</p>;

  const { ranges, protocol, services, all } = parsed.value;
  return (
    <div className="space-y-0.5">
      <p>
        <span className="text-ink">
          {protocol && <span className="font-mono">{protocol} </span>}
          <PortList ranges={ranges} limit={24} />
        </span>{' '}
        · {counted(countPorts(portSet(ranges)), 'port')}
        {all && <span className="text-warn"> · every port</span>}
      </p>
      {services.length > 0 && (
        <p>
          {services
            .map(
              ({ name, port, protocols }) =>
                `${name} is ${port} (usually ${protocols.join(' and ')})`,
            )
            .join(', ')}
        </p>
      )}
    </div>
  );
}

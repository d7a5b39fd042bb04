import type { ReactNode } from 'react';

import { type Bound, ListField } from '@/components/ui/field';
import type { ShownPort } from '@/lib/model/schemas/adoption';

import { Entries, ForeignAcls, pinEntries, placeOf } from './parts';

interface PortSummaryProps extends Bound<string> {
  port: ShownPort;
  error?: string;
}

/** What a port will be pinned to, or a field to say so, and the ACLs that it already has. */
export function PortSummary({ port, ...field }: PortSummaryProps): ReactNode {
  return (
    <div className="space-y-2.5 rounded-md border px-3 py-2.5">
      <p className="wrap-anywhere">
        <span className="font-medium">{port.name}</span>{' '}
        <span className="text-xs text-faint">of {placeOf(port)}</span>
      </p>
      {port.pin ? (
        <p>
          <span className="text-xs text-faint">Will send only from</span>
          <Entries entries={pinEntries(port.pin)} />
        </p>
      ) : (
        <ListField
          label={`Addresses of ${port.name}`}
          placeholder="52:54:00:12:34:56 192.0.2.10"
          hint={`${port.needs_addresses ?? port.obstacle} Give its MAC and every IP address that it may use.`}
          {...field}
        />
      )}
      {port.foreign_acls.length > 0 && (
        <div className="border-t pt-2.5">
          <p className="mb-1 text-xs text-faint">Its owner&apos;s ACLs, which stay</p>
          <ForeignAcls acls={port.foreign_acls} />
        </div>
      )}
    </div>
  );
}

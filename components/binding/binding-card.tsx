import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Property, PropertyList } from '@/components/ui/property-list';
import { counted } from '@/components/ui/text';
import type { BindingReport } from '@/lib/resources/interfaces/read-binding';

import { Attempts, DriverChain } from './attempts';

/** Which drivers carry the interface, which of them enforces what, and what else was tried. */
export function BindingCard({ binding }: { binding: BindingReport }): ReactNode {
  const { state, vnic_type, attempts } = binding;
  return (
    <Card title="Binding" description={`A ${vnic_type} interface`}>
      <div className="space-y-4">
        {state === 'bound' && <Levels binding={binding} />}
        {state === 'unbound' && (
          <Notice tone="warn" title="It has no port yet">
            Its traffic bypasses OVN, so it waits for an operator to give it a host.
          </Notice>
        )}
        {state === 'failed' && (
          <Notice tone="warn" title="No driver can enforce its policy, so it has no port">
            The maps show what it would admit. Each change to the interface tries again.
          </Notice>
        )}
        {attempts.length > 0 && (
          <details open={state === 'failed'} className="space-y-2">
            <summary className="cursor-pointer py-1 text-xs text-faint hover:text-ink">
              What was tried, in order
            </summary>
            <Attempts attempts={attempts} />
          </details>
        )}
      </div>
    </Card>
  );
}

function Levels({ binding }: { binding: BindingReport }): ReactNode {
  const { levels, extensions, placement } = binding;
  return (
    <PropertyList>
      <Property label="Levels">
        <ol aria-label="Levels, from the top down">
          {levels.map(({ driver, segment }, index) => (
            <li key={index}>
              <Badge mono>{driver}</Badge> <span className="text-muted">{segment}</span>
            </li>
          ))}
        </ol>
      </Property>
      {extensions.map(({ alias, mode, enforcers }) => (
        <Property key={alias} label={alias}>
          {mode === 'none' ? (
            <span className="text-faint">Not asked for</span>
          ) : (
            <>
              By <DriverChain drivers={enforcers} />
            </>
          )}
        </Property>
      ))}
      {placement?.rack_switch && (
        <Property label="Budget">
          Takes {counted(placement.entries, 'entry', 'entries')} on {placement.rack_switch}
        </Property>
      )}
    </PropertyList>
  );
}

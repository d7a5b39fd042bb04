import type { ReactNode } from 'react';

import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Property, PropertyList } from '@/components/ui/property-list';
import type { Instance } from '@/lib/resources/instances/schema';

interface InstanceCardProps {
  instance: Instance;
  /** It is pinned on an Open vSwitch host. */
  isServed: boolean;
  disabledReason: string | undefined;
}

export function InstanceCard({ instance, isServed, disabledReason }: InstanceCardProps): ReactNode {
  const { instance_id, hostname, availability_zone, ssh_keys, user_data_bytes } = instance;
  const names = { 'Instance id': instance_id, Hostname: hostname, Zone: availability_zone };
  const facts = {
    'SSH keys': ssh_keys.map((key) => key.split(/ +/).slice(2).join(' ') || 'unnamed').join(', '),
    'User data': user_data_bytes > 0 && `${user_data_bytes.toLocaleString('en')} bytes`,
  };
  const given = Object.entries({ ...names, ...facts }).filter(([, value]) => value);
  const change = (
    <PanelButton panel="instance" variant="ghost" size="sm" disabledReason={disabledReason}>
      Change <span className="sr-only">instance data</span>
    </PanelButton>
  );
  return (
    <Card title="Instance data" actions={change}>
      {given.length > 0 && (
        <PropertyList>
          {given.map(([label, value]) => (
            <Property key={label} label={label}>
              <span className={label in names ? 'font-mono' : undefined}>{value}</span>
            </Property>
          ))}
        </PropertyList>
      )}
      <p className="text-xs text-faint not-first:mt-3">
        {given.length === 0 && 'None is set. '}
        {isServed
          ? 'Served to this guest and no other, if its host runs the metadata service.'
          : 'Not served: only interfaces pinned on an Open vSwitch host are.'}
      </p>
    </Card>
  );
}

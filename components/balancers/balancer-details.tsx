import type { ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { Card } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy';
import { Property, PropertyList } from '@/components/ui/property-list';
import type { BalancerView } from '@/lib/views/balancers';

export function BalancerDetails({ balancer }: { balancer: BalancerView }): ReactNode {
  const { interface_id: id, addresses, manifests, form } = balancer;
  return (
    <Card title="Details">
      <PropertyList>
        <Property label="Described by">{form ? 'A form' : manifests.join(', ')}</Property>
        <Property label="Interface">
          <ObjectLink kind="interface" id={id} name={addresses.join(', ')} />
        </Property>
        <Property label="Interface ID">
          <Copyable text={id} label="interface ID" />
        </Property>
      </PropertyList>
    </Card>
  );
}

'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { Property, PropertyList } from '@/components/ui/property-list';
import type { Adoption, ShownPort } from '@/lib/model/schemas/adoption';
import { acceptPortAction } from '@/lib/panel/actions/adoption';
import { CONDITION_SENTENCES } from '@/lib/resources/adoption/condition';

import { Entries, placeOf } from './parts';
import { PortSummary } from './port-summary';
import { draftFor, readAddresses } from './typed-addresses';

export function AcceptPanel({
  adoption,
  port,
}: {
  adoption: Adoption;
  port: ShownPort;
}): ReactNode {
  const hasChanged = adoption.condition === 'changed';
  const form = useForm({
    initial: { ip_addresses: draftFor(port) },
    validate: ({ ip_addresses }) => {
      const given = readAddresses(port, ip_addresses);
      return { ip_addresses: hasChanged && !given.ok ? given.message : undefined };
    },
    previewed: true,
    submit: ({ ip_addresses }, context) => {
      const given = readAddresses(port, ip_addresses);
      const body = given.ok ? given.value : { version: port.version };
      return acceptPortAction(adoption.interface_id, body, context);
    },
    success: 'Change accepted',
  });
  return (
    <FormPanel
      form={form}
      title={`Accept ${adoption.name} as it is now`}
      description={CONDITION_SENTENCES[adoption.condition]}
      submitLabel="Accept"
    >
      <PropertyList>
        <Property label="Was">
          <Entries entries={adoption.addresses} /> of {placeOf(adoption)}
        </Property>
        <Property label="Now">
          <Entries entries={port.addresses} /> of {placeOf(port)}
        </Property>
      </PropertyList>
      {hasChanged && <PortSummary port={port} {...form.field('ip_addresses')} />}
    </FormPanel>
  );
}

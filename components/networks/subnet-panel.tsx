'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { splitTags } from '@/components/tags/split-tags';
import { ListField, TextField } from '@/components/ui/field';
import { nameOf } from '@/components/ui/text';
import { SwitchField } from '@/components/ui/toggles';
import { createSubnetAction, updateSubnetAction } from '@/lib/panel/actions/networks';
import { defaultGateway } from '@/lib/policy/address-pool';
import { formatAddress } from '@/lib/policy/prefix';
import type { NetworkRow, SubnetRow } from '@/lib/views/networks';

import { CidrField } from './cidr-field';
import { cidrOf, problemsOf, toSettings, valuesOf } from './subnet-values';

/** Edits `subnet`, or without one adds a subnet to the network. */
export function SubnetPanel({
  network,
  subnet,
}: {
  network: NetworkRow;
  subnet?: SubnetRow;
}): ReactNode {
  const isNew = !subnet;
  const initial = valuesOf(subnet);
  const form = useForm({
    initial,
    revision: subnet?.revision_number,
    validate: (values) => problemsOf(values, isNew),
    submit(values, context, revision) {
      const settings = toSettings(values, isNew);
      if (isNew) return createSubnetAction({ ...settings, network_id: network.id }, context);
      const tags = values.tags === initial.tags ? undefined : splitTags(values.tags);
      return updateSubnetAction({ id: subnet.id, revision }, settings, tags, context);
    },
    success: isNew ? 'Subnet added' : 'Subnet saved',
  });
  const cidr = cidrOf(form.values.cidr);

  return (
    <FormPanel
      form={form}
      title={isNew ? `Add a subnet to ${nameOf(network)}` : `Edit subnet ${subnet.cidr}`}
      submitLabel={isNew ? 'Add subnet' : 'Save'}
      disabledReason={network.denial}
    >
      {isNew && <CidrField label="Prefix" {...form.field('cidr')} />}
      <div className="grid gap-x-3 gap-y-5 sm:grid-cols-2">
        <TextField label="Name" optional {...form.field('name')} />
        <TextField label="Description" optional {...form.field('description')} />
      </div>
      <SwitchField label="Has a gateway" {...form.field('has_gateway')} />
      {form.values.has_gateway && (
        <TextField
          label="Gateway address"
          mono
          optional={isNew}
          placeholder={cidr && formatAddress(defaultGateway(cidr))}
          {...form.field('gateway_ip')}
        />
      )}
      <ListField
        label="Allocation pools"
        optional
        placeholder="10.0.0.10-10.0.0.99"
        hint={`Where new interfaces get addresses. Left blank: ${isNew ? 'the whole subnet' : 'none is given out automatically'}.`}
        {...form.field('allocation_pools')}
      />
      <SwitchField
        label="DHCP"
        hint="OVN answers DHCP on IPv4 subnets only."
        {...form.field('enable_dhcp')}
      />
      <ListField
        label="DNS servers"
        optional
        hint="Up to five, separated by commas."
        {...form.field('dns_nameservers')}
      />
      <ListField
        label="Host routes"
        optional
        hint="Each written like 192.0.2.0/24 via 10.0.0.1."
        {...form.field('host_routes')}
      />
      <ListField
        label="Tags"
        optional
        mono={false}
        hint="Separated by commas."
        {...form.field('tags')}
      />
    </FormPanel>
  );
}

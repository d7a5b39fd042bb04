'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { checkName, NameFields } from '@/components/objects/name-fields';
import { useActor } from '@/components/session/actor';
import { type Bound, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { Notice } from '@/components/ui/notice';
import { SwitchField } from '@/components/ui/toggles';
import { denialReason } from '@/lib/auth/permissions';
import { createNetworkAction, updateNetworkAction } from '@/lib/panel/actions/networks';
import type { NetworkRow } from '@/lib/views/networks';

import { CidrField } from './cidr-field';
import { PROVIDER_ALIASES, PROVIDER_DEFAULTS, ProviderFields, toProvider } from './provider-fields';
import { cidrProblem, toAddressSpace } from './subnet-values';

export function CreateNetworkPanel({ projectId, disabledReason }: CreatePanelProps): ReactNode {
  const router = useRouter();
  const setsSegments = !denialReason(useActor(), 'hosts:manage');
  const form = useForm({
    initial: {
      name: '',
      description: '',
      cidr: '',
      port_security_enabled: true,
      ...PROVIDER_DEFAULTS,
    },
    aliases: PROVIDER_ALIASES,
    validate: (values) => ({
      ...checkName(values),
      cidr: values.cidr.trim() === '' ? undefined : cidrProblem(values.cidr),
    }),
    submit: ({ cidr, name, description, port_security_enabled, ...provider }, context) =>
      createNetworkAction(
        {
          name,
          description,
          port_security_enabled,
          ...toProvider(provider),
          project_id: projectId,
        },
        cidr.trim() === '' ? undefined : toAddressSpace(cidr),
        context,
      ),
    success: 'Network created',
    onSuccess: ({ id }) => router.replace(hrefOf('network', id)),
  });
  return (
    <FormPanel
      form={form}
      title="New network"
      submitLabel="Create network"
      disabledReason={disabledReason}
    >
      <NameFields form={form} example="production" />
      <CidrField label="First subnet" optional {...form.field('cidr')} />
      <PortSecurityField {...form.field('port_security_enabled')} />
      {setsSegments && (
        <ProviderFields
          type={form.field('type')}
          physnet={form.field('physnet')}
          segment={form.field('segment')}
          transparent={form.field('vlan_transparent')}
        />
      )}
    </FormPanel>
  );
}

export function EditNetworkPanel({ network }: { network: NetworkRow }): ReactNode {
  const { name, description, port_security_enabled, admin_state_up } = network;
  const form = useForm({
    initial: { name, description, mtu: String(network.mtu), port_security_enabled, admin_state_up },
    revision: network.revision_number,
    validate: (values) => ({
      ...checkName(values),
      mtu: /^\d+$/.test(values.mtu.trim()) ? undefined : 'Enter a number of bytes.',
    }),
    previewed: true,
    submit: (values, context, revision) =>
      updateNetworkAction(
        { id: network.id, revision },
        { ...values, mtu: Number(values.mtu) },
        context,
      ),
    success: 'Network saved',
  });
  return (
    <FormPanel form={form} title="Edit network" submitLabel="Save" disabledReason={network.denial}>
      <NameFields form={form} />
      <TextField label="MTU" mono inputMode="numeric" {...form.field('mtu')} />
      <PortSecurityField {...form.field('port_security_enabled')} />
      <SwitchField
        label="Enabled"
        hint="Turning this off shuts every interface on the network."
        {...form.field('admin_state_up')}
      />
    </FormPanel>
  );
}

function PortSecurityField(field: Bound<boolean>): ReactNode {
  return (
    <div className="space-y-3">
      <SwitchField
        label="Port security for new interfaces"
        hint="Interfaces that already exist keep their own setting."
        {...field}
      />
      {!field.value && (
        <Notice tone="warn">
          New interfaces will be unfiltered: all traffic passes, no security group applies, and they
          can forge addresses.
        </Notice>
      )}
    </div>
  );
}

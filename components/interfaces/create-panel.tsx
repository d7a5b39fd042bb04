'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { checkName, NameFields } from '@/components/objects/name-fields';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { SelectField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { nameOf } from '@/components/ui/text';
import { createInterfaceAction } from '@/lib/panel/actions/interfaces';
import type { InterfaceChoices } from '@/lib/views/interfaces';

import { InterfaceFields } from './interface-fields';
import { checkInterface, type InterfaceForm, toBody } from './interface-form';

interface CreateInterfacePanelProps extends CreatePanelProps, InterfaceChoices {
  /** The network to start with, when the user came from its page. */
  networkId: string | undefined;
}

export function CreateInterfacePanel(props: CreateInterfacePanelProps): ReactNode {
  const { projectId, networks, groups } = props;
  const router = useRouter();
  const first = networks.find(({ id }) => id === props.networkId) ?? networks[0];
  const initial: InterfaceForm & { network_id: string } = {
    name: '',
    description: '',
    network_id: first?.id ?? '',
    addressing: 'automatic',
    fixed_ips: '',
    mac_address: '',
    admin_state_up: true,
    port_security_enabled: first?.port_security_enabled ?? true,
    security_groups: groups.filter((group) => group.isDefault).map(({ id }) => id),
    allowed_address_pairs: '',
  };
  const form = useForm({
    initial,
    validate: (values) => ({ ...checkName(values), ...checkInterface(values) }),
    previewed: true,
    submit: (values, context) =>
      createInterfaceAction({ ...toBody(values), project_id: projectId }, context),
    success: 'Interface created',
    onSuccess: ({ id }) => router.replace(hrefOf('interface', id)),
  });
  const networkWith = (id: string) => networks.find((network) => network.id === id);

  return (
    <FormPanel
      form={form}
      title="New interface"
      description="A guest's attachment to a network."
      submitLabel="Create interface"
      disabledReason={props.disabledReason ?? (first ? undefined : 'Create a network first.')}
    >
      {first ? (
        <>
          <NameFields form={form} example="web-1" />
          <SelectField
            label="Network"
            options={networks.map((network) => ({
              value: network.id,
              label: `${nameOf(network)} (${network.subnets.join(', ') || 'no subnet'})`,
            }))}
            {...form.field('network_id')}
            onChange={(id) =>
              form.set({
                network_id: id,
                port_security_enabled: networkWith(id)?.port_security_enabled ?? true,
              })
            }
          />
          <InterfaceFields
            form={form}
            groups={groups}
            subnets={networkWith(form.values.network_id)?.subnets ?? []}
            isNew
          />
        </>
      ) : (
        <EmptyState
          title="This project has no network"
          action={<ButtonLink href="/networks?panel=new">Create a network</ButtonLink>}
        >
          An interface takes its addresses from the network that it is attached to.
        </EmptyState>
      )}
    </FormPanel>
  );
}

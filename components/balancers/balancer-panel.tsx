'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { ListField, TextField } from '@/components/ui/field';
import { Segmented, SwitchField } from '@/components/ui/toggles';
import { saveBalancerAction } from '@/lib/panel/actions/load-balancers';
import type { Named } from '@/lib/resources/clusters/schema';
import type { BalancerView } from '@/lib/views/balancers';
import type { ClusterView } from '@/lib/views/clusters';

import { formOf, problemsOf, valuesOf } from './balancer-values';
import { ChoiceList } from './choice-list';

const CLIENTS = [
  { value: 'addresses', label: 'Some addresses' },
  { value: 'anywhere', label: 'Anywhere' },
  { value: 'groups', label: 'By my groups' },
] as const;

interface BalancerPanelProps {
  cluster: ClusterView;
  groups: readonly Named[];
  /** The one to edit. */
  balancer?: BalancerView;
}

export function BalancerPanel({ cluster, groups, balancer }: BalancerPanelProps): ReactNode {
  const form = useForm({
    initial: valuesOf(balancer?.form, cluster.enable_manage_backend_security_group_rules),
    validate: problemsOf,
    previewed: true,
    submit: (values, context) =>
      saveBalancerAction({ id: cluster.id }, balancer?.id ?? null, formOf(values), context),
    success: balancer ? 'Load balancer saved' : 'Load balancer created',
  });
  const { clients } = form.values;
  return (
    <FormPanel
      form={form}
      title={balancer ? 'Edit load balancer' : 'New load balancer'}
      description="It gets an interface and its groups. The proxy behind that interface is yours to run."
      submitLabel={balancer ? 'Save' : 'Create load balancer'}
      disabledReason={cluster.denial}
    >
      {!balancer && <TextField label="Name" placeholder="mail" {...form.field('name')} />}
      <ListField
        label="Listeners"
        placeholder="443:30443, 53:30053/udp"
        hint="Each is the port that clients use, and the node port behind it."
        {...form.field('listeners')}
      />
      <TextField
        label="Health check port"
        optional
        mono
        inputMode="numeric"
        hint="On the nodes, over TCP. By default, each node port."
        {...form.field('health_port')}
      />
      <Segmented
        label="Clients"
        options={CLIENTS}
        hint={clients === 'anywhere' ? 'Every IPv4 address.' : undefined}
        {...form.field('clients')}
      />
      {clients === 'addresses' && (
        <ListField label="Sources" placeholder="192.0.2.0/24" {...form.field('sources')} />
      )}
      {clients === 'groups' && (
        <>
          <ChoiceList
            label="Frontend groups"
            hint="Their rules decide who gets in. None is added for the listeners."
            choices={groups}
            {...form.field('security_groups')}
          />
          <SwitchField
            label="Manage backend rules"
            hint="Off, the rules on the nodes are yours to write."
            {...form.field('manage_backend_security_group_rules')}
          />
        </>
      )}
      {cluster.enable_backend_security_group && (
        <SwitchField
          label="Use the shared backend group"
          hint="Off, it reaches only its own node ports, through rules of its own."
          {...form.field('enable_backend_security_group')}
        />
      )}
    </FormPanel>
  );
}

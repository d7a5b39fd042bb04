'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { type Form, useForm } from '@/components/form/use-form';
import { clusterHref } from '@/components/links/balancer-links';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { SelectField, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { nameOf } from '@/components/ui/text';
import { Segmented, SwitchField } from '@/components/ui/toggles';
import { DEFAULT_SETTINGS, PORT_MODES, type Settings } from '@/lib/balancers/settings';
import { createClusterAction, updateClusterAction } from '@/lib/panel/actions/load-balancers';
import type { ClusterChoices, ClusterView } from '@/lib/views/clusters';

import { ChoiceList } from './choice-list';
import { MODES } from './wording';

type Values = Settings & { description: string; nodes: string[] };

const MODE_OPTIONS = PORT_MODES.map((value) => ({ value, label: MODES[value].label }));
const TARGET_OPTIONS = [
  { value: 'instance', label: 'Node ports' },
  { value: 'ip', label: 'Pod addresses' },
] as const;

export function CreateClusterPanel({
  choices,
  projectId,
  disabledReason,
}: CreatePanelProps & { choices: ClusterChoices }): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: { ...DEFAULT_SETTINGS, name: '', description: '', network: '', nodes: [] as string[] },
    validate: ({ network }) => ({ network: network ? undefined : 'Choose a network.' }),
    submit: (values, context) =>
      createClusterAction({ ...withoutHidden(values), project_id: projectId }, context),
    success: 'Cluster created',
    onSuccess: ({ id }) => router.replace(clusterHref(id)),
  });
  return (
    <FormPanel
      form={form}
      title="New cluster"
      submitLabel="Create cluster"
      disabledReason={disabledReason}
    >
      <TextField
        label="Name"
        placeholder="prod-1"
        hint="It is part of its groups' names, and cannot change."
        {...form.field('name')}
      />
      <SelectField
        label="Network"
        placeholder="Choose a network"
        options={choices.networks.map((each) => ({ value: each.id, label: nameOf(each) }))}
        {...form.field('network')}
        onChange={(network) => form.set({ network, nodes: [] })}
      />
      <SettingFields form={form} choices={choices} networkId={form.values.network} />
    </FormPanel>
  );
}

export function ClusterSettingsPanel({
  cluster,
  choices,
}: {
  cluster: ClusterView;
  choices: ClusterChoices;
}): ReactNode {
  const fields = [...Object.keys(DEFAULT_SETTINGS), 'description', 'nodes'] as (keyof Values)[];
  const form = useForm({
    initial: Object.fromEntries(
      fields.map((field) => [field, cluster[field]]),
    ) as unknown as Values,
    revision: cluster.revision_number,
    previewed: true,
    submit: (values, context, revision) =>
      updateClusterAction({ id: cluster.id, revision }, withoutHidden(values), context),
    success: 'Settings saved',
  });
  return (
    <FormPanel
      form={form}
      title="Cluster settings"
      description="The rules move in the same step, so no connection is dropped on the way."
      submitLabel="Save"
      disabledReason={cluster.denial}
    >
      <SettingFields form={form} choices={choices} networkId={cluster.network_id} />
    </FormPanel>
  );
}

/** Ranges that were typed for the fixed mode would choose that mode again. */
function withoutHidden<Given extends Values>(values: Given): Given {
  return values.backend_port_mode === 'fixed'
    ? values
    : { ...values, backend_traffic_port_ranges: '' };
}

interface SettingFieldsProps {
  form: Pick<Form<Values>, 'field' | 'values'>;
  choices: ClusterChoices;
  networkId: string;
}

function SettingFields({ form, choices, networkId }: SettingFieldsProps): ReactNode {
  const { backend_port_mode: mode, enable_backend_security_group: isShared } = form.values;
  return (
    <>
      <TextField label="Description" optional {...form.field('description')} />
      <ChoiceList
        label="Nodes"
        hint="The backend rules go on each node's security group."
        choices={choices.networks.find(({ id }) => id === networkId)?.interfaces ?? []}
        {...form.field('nodes')}
      />
      <Segmented
        label="Backend ports"
        options={MODE_OPTIONS}
        hint={<Flag name="backend-port-mode">{MODES[mode].hint}</Flag>}
        {...form.field('backend_port_mode')}
      />
      {mode === 'fixed' && (
        <TextField
          label="Port ranges"
          mono
          placeholder="30000-32767"
          hint={<Flag name="backend-traffic-port-ranges" />}
          {...form.field('backend_traffic_port_ranges')}
        />
      )}
      <SwitchField
        label="Share one backend group"
        hint={
          <Flag name="enable-backend-security-group">
            Off, each load balancer adds rules of its own.
          </Flag>
        }
        {...form.field('enable_backend_security_group')}
      />
      {isShared && (
        <ChoiceList
          label="Your own backend groups"
          hint={<Flag name="backend-security-group">With none chosen, one is made.</Flag>}
          choices={choices.groups}
          {...form.field('backend_security_groups')}
        />
      )}
      <SwitchField
        label="Manage backend rules by default"
        hint={
          <Flag name="enable-manage-backend-security-group-rules">
            For load balancers that name their own frontend groups.
          </Flag>
        }
        {...form.field('enable_manage_backend_security_group_rules')}
      />
      <Segmented
        label="Default targets"
        options={TARGET_OPTIONS}
        hint={<Flag name="default-target-type" />}
        {...form.field('default_target_type')}
      />
    </>
  );
}

function Flag({ name, children }: { name: string; children?: ReactNode }): ReactNode {
  return (
    <>
      {children} <code className="block font-mono">--{name}</code>
    </>
  );
}

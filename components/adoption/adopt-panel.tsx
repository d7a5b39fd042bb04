'use client';

import type { ReactNode } from 'react';
import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { GroupsField } from '@/components/interfaces/interface-fields';
import { SelectField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { Segmented } from '@/components/ui/toggles';
import { useHref } from '@/components/ui/use-href';
import type { EnforcementMode } from '@/lib/model/schemas/interfaces';
import { adoptPortsAction } from '@/lib/panel/actions/adoption';
import type { Adopting } from '@/lib/views/adoption';
import { ADOPTED_HREF } from './parts';
import { PortSummary } from './port-summary';
import { draftFor, readAddresses } from './typed-addresses';

const MODES = [
  { value: 'monitor', label: 'Monitor' },
  { value: 'enforce', label: 'Enforce' },
] as const;

const MODE_HINTS = {
  monitor: 'The guests keep working. What the groups would drop is recorded, where an agent runs.',
  enforce: 'What no rule allows is dropped at once.',
};

export function AdoptPanel({ ports, projects, projectId, groups }: Adopting): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  const what = counted(ports.length, 'port');
  const form = useForm({
    initial: {
      project_id: projectId,
      security_groups: [] as string[],
      enforcement_mode: 'monitor' as EnforcementMode,
      typed: Object.fromEntries(ports.map((port) => [port.id, draftFor(port)])),
    },
    validate: ({ typed }) => {
      const isComplete = ports.every((port) => readAddresses(port, typed[port.id]).ok);
      return { typed: isComplete ? undefined : 'incomplete' };
    },
    previewed: true,
    submit: ({ typed, ...values }, context) => {
      const given = ports.map((port) => {
        const addresses = readAddresses(port, typed[port.id]);
        return { name: port.name, host: port.host, ...(addresses.ok && addresses.value) };
      });
      return adoptPortsAction({ ...values, ports: given }, context);
    },
    success: `${what} adopted`,
    onSuccess: () => router.replace(ADOPTED_HREF),
  });
  const { project_id, typed } = form.values;
  // A switch's warnings come with the preview. A bridge's can quote flows, so they stay out of it.
  const bridgeWarnings = new Set(ports.flatMap(({ host, warnings }) => (host ? warnings : [])));

  return (
    <FormPanel
      form={form}
      title={`Adopt ${what}`}
      description={
        'Portcullis filters nothing here yet. Once they are enforced the groups decide, and ' +
        'may open what the owner keeps shut. A DHCP server or a router among them stops ' +
        'serving until you exempt it on its page.'
      }
      submitLabel={`Adopt ${what}`}
    >
      <SelectField
        label="Project"
        options={projects.map(({ id, name }) => ({ value: id, label: name }))}
        hint="Its members can change the groups. Only an operator can release a port."
        {...form.field('project_id')}
        onChange={(id) => {
          form.set({ project_id: id, security_groups: [] });
          router.replace(hrefWith({ project: id }), { scroll: false });
        }}
      />
      <GroupsField
        groups={project_id === projectId ? groups : []}
        {...form.field('security_groups')}
      />
      <Segmented
        label="Mode"
        options={MODES}
        hint={MODE_HINTS[form.values.enforcement_mode]}
        {...form.field('enforcement_mode')}
      />
      <div className="space-y-2.5">
        {ports.map((port) => {
          const addresses = readAddresses(port, typed[port.id]);
          return (
            <PortSummary
              key={port.id}
              port={port}
              value={typed[port.id] ?? ''}
              onChange={(text) => form.set({ typed: { ...typed, [port.id]: text } })}
              error={form.field('typed').error && !addresses.ok ? addresses.message : undefined}
            />
          );
        })}
      </div>
      {[...bridgeWarnings].map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </FormPanel>
  );
}

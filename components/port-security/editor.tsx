'use client';

import { type ReactNode, useState } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { Field, SelectField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { Segmented } from '@/components/ui/toggles';
import { ManifestError, readDocuments, writeDocuments } from '@/lib/formats/documents';
import { type PortSecurity, readPortSecurities } from '@/lib/formats/port-security';
import { savePortSecurityAction } from '@/lib/panel/actions/port-security';
import type { StoredPortSecurity } from '@/lib/resources/port-security/read';

import { ManifestFields } from './manifest-fields';
import { documentOf, faultsOf, valuesOf } from './manifest-form';

const MODES = [
  { value: 'form', label: 'Form' },
  { value: 'yaml', label: 'YAML' },
] as const;

interface EditorProps {
  hosts: { id: string; name: string }[];
  stored?: StoredPortSecurity;
}

export function PortSecurityEditor({ hosts, stored }: EditorProps): ReactNode {
  const router = useRouter();
  const [isStuck, setStuck] = useState(false);
  const [only, second] = hosts;
  const form = useForm({
    // While `yaml` is null, the fields are what counts.
    initial: {
      ...valuesOf(stored?.manifest),
      host: (!second && only?.id) || '',
      yaml: null as string | null,
    },
    revision: stored?.revision_number,
    validate: ({ host, yaml, ...fields }) => ({
      host: host ? undefined : 'Choose a host.',
      ...(yaml === null ? faultsOf(fields) : { yaml: read(yaml).fault }),
    }),
    submit: ({ host, yaml, ...fields }, context, revision) =>
      savePortSecurityAction(
        host,
        yaml ?? writeDocuments([documentOf(fields)]),
        stored && { id: stored.id, revision },
        context,
      ),
    success: 'PortSecurity saved',
    onSuccess: (id) => router.replace(`/port-security/${id}`),
  });
  const { host, yaml, ...fields } = form.values;

  function switchTo(mode: 'form' | 'yaml'): void {
    if (mode === 'yaml') return form.set({ yaml: writeDocuments([documentOf(fields)]) });
    // Text that was not touched needs no reading, so a half-filled form can be returned to.
    if (yaml === writeDocuments([documentOf(fields)])) return form.set({ yaml: null });
    const { manifest } = read(yaml ?? '');
    setStuck(!manifest);
    if (manifest) form.set({ ...valuesOf(manifest), yaml: null });
  }

  return (
    <FormPanel
      form={form}
      title={stored ? `Edit ${stored.name}` : 'New PortSecurity'}
      submitLabel="Apply"
    >
      {!stored && (
        <SelectField
          label="Host"
          placeholder="Choose a host"
          options={hosts.map(({ id, name }) => ({ value: id, label: name }))}
          {...form.field('host')}
        />
      )}
      <Segmented
        label="Editor"
        hideLabel
        options={MODES}
        value={yaml === null ? 'form' : 'yaml'}
        onChange={switchTo}
      />
      {yaml === null ? (
        <ManifestFields field={form.field} />
      ) : (
        <Field label="Manifest" error={isStuck ? read(yaml).fault : form.field('yaml').error}>
          {(control) => (
            <textarea
              {...control}
              rows={24}
              wrap="off"
              spellCheck={false}
              className="block h-auto control py-2 font-mono text-xs leading-5"
              value={yaml}
              onChange={({ target }) => form.set({ yaml: target.value })}
            />
          )}
        </Field>
      )}
    </FormPanel>
  );
}

function read(yaml: string): { manifest?: PortSecurity; fault?: string } {
  try {
    const [manifest, second] = readPortSecurities(readDocuments('YAML', yaml));
    return manifest && !second ? { manifest } : { fault: 'Give one PortSecurity here.' };
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    const said = error.problems.map(
      ({ line, field, message }) => `Line ${line}${field && `, ${field}`}: ${message}.`,
    );
    return { fault: said.join(' ') };
  }
}

'use client';

import { type ReactNode, useState } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { Field } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import { decodeText } from '@/lib/formats/documents/decode';
import { applyToClusterAction } from '@/lib/panel/actions/load-balancers';
import type { ApplyReport } from '@/lib/resources/clusters/schema';
import type { ClusterView } from '@/lib/views/clusters';

/** Larger files belong on the API, which can give them a thread of their own. */
const MOST_BYTES = 900_000;
const TOO_LARGE = 'The limit here is 900 kB. Apply larger files with portcullis apply --cluster.';
const LISTED = 8;

export function ApplyPanel({ cluster }: { cluster: ClusterView }): ReactNode {
  const [previewed, setPreviewed] = useState<{ of: string; report?: ApplyReport }>();
  const [fileProblem, setFileProblem] = useState<string>();
  const form = useForm({
    initial: { name: 'text', content: '', prune: false },
    validate: ({ content }) => ({
      content:
        content.trim() === ''
          ? 'Paste manifests, or choose a file.'
          : content.length > MOST_BYTES
            ? TOO_LARGE
            : undefined,
    }),
    previewed: true,
    async submit(values, context) {
      const { prune, ...file } = values;
      const result = await applyToClusterAction(
        { id: cluster.id },
        { files: [file], prune },
        context,
      );
      setPreviewed({ of: JSON.stringify(values), report: result.report });
      return result;
    },
    success: 'Manifests applied',
  });

  async function load(file: File): Promise<void> {
    if (file.size > MOST_BYTES) return setFileProblem(TOO_LARGE);
    try {
      form.set({
        name: file.name,
        content: decodeText(file.name, new Uint8Array(await file.arrayBuffer())),
      });
      setFileProblem(undefined);
    } catch (error) {
      setFileProblem((error as Error).message);
    }
  }

  const report = previewed?.of === JSON.stringify(form.values) ? previewed.report : undefined;
  const content = form.field('content');
  return (
    <FormPanel
      form={form}
      title="Apply manifests"
      description={
        'Ingresses with their classes and IngressClassParams, Services, EndpointSlices, ' +
        'TargetGroupBindings, Namespaces and Nodes, as kubectl get -o yaml prints them.'
      }
      submitLabel="Apply"
      disabledReason={cluster.denial}
      summary={report && <Report {...report} />}
    >
      <Field label="Manifests" error={content.error}>
        {(control) => (
          <textarea
            {...control}
            rows={16}
            wrap="off"
            spellCheck={false}
            className="h-auto control py-2 font-mono text-xs"
            value={content.value}
            onChange={({ target }) => content.onChange(target.value)}
          />
        )}
      </Field>
      <Field label="Or read a file" error={fileProblem}>
        {(control) => (
          <input
            {...control}
            type="file"
            className="w-full text-muted file:mr-3 file:h-7 file:rounded-md file:border file:border-line-strong file:px-2.5 file:font-medium file:text-ink"
            onChange={({ target }) => target.files?.[0] && void load(target.files[0])}
          />
        )}
      </Field>
      <CheckboxField
        label="Prune"
        hint="Remove what earlier applies created and these manifests lack. Load balancers made with the form stay."
        {...form.field('prune')}
      />
    </FormPanel>
  );
}

function Report({ balancers, ignored, notices }: ApplyReport): ReactNode {
  const verbs = { created: 'Creates', updated: 'Updates', removed: 'Removes', unchanged: 'Keeps' };
  const changes = Object.entries(verbs).flatMap(([result, verb]) => {
    const names = balancers.filter((each) => each.result === result).map(({ name }) => name);
    const shown = names.length > LISTED ? counted(names.length, 'load balancer') : names.join(', ');
    return shown ? `${verb} ${shown}` : [];
  });
  return (
    <>
      <Lines title="Load balancers" lines={changes} />
      <Lines
        title="Ignored"
        lines={ignored.map(({ manifest, reason }) => `${manifest}: ${reason}`)}
      />
      <Lines title="Worth checking" lines={notices} tone="warn" />
    </>
  );
}

function Lines({ lines, ...notice }: { title: string; lines: string[]; tone?: 'warn' }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Notice {...notice}>
      {lines.slice(0, LISTED).map((line, index) => (
        <p key={index}>{line}</p>
      ))}
      {lines.length > LISTED && <p>and {lines.length - LISTED} more</p>}
    </Notice>
  );
}

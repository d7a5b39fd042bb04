'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';

import { ImpactSummary } from '@/components/impact/impact-summary';
import { ReplaySummary } from '@/components/impact/replay-summary';
import { useActor } from '@/components/session/actor';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SelectField, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import type { PolicyImportSummary } from '@/lib/transfer/import/policy-schema';

import { LongTable } from './long-table';
import { ReportCard } from './preview-cards';
import { type PolicyImport, usePolicyImport } from './use-policy-import';

export type Projects = readonly { id: string; name: string }[];

/** The form's field for each that a refusal may name. */
const FIELDS: Record<string, string> = {
  name: 'name',
  priority: 'priority',
  project: 'project',
  group: 'group',
  security_group: 'group',
};

export function PolicyImporter({ file, projects }: { file: File; projects: Projects }): ReactNode {
  const job = usePolicyImport(file);
  const { preview, error } = job;
  return (
    <>
      <PolicyForm {...job} projects={projects} />
      {error && !FIELDS[error.field ?? ''] && (
        <Notice tone="danger" title="The file is not imported">
          {error.message}
        </Notice>
      )}
      {preview && <PolicyPreview {...job} preview={preview} />}
    </>
  );
}

function PolicyForm({ projects, ...job }: PolicyImport & { projects: Projects }): ReactNode {
  const { choices, choose, check, preview, error, isBusy } = job;
  const bind = (field: 'name' | 'priority' | 'project' | 'group') => ({
    value: choices[field],
    onChange: (value: string): void => choose({ [field]: value }),
    error: FIELDS[error?.field ?? ''] === field ? error?.message : undefined,
  });
  const toggle = (field: 'allow_as_pass' | 'replace') => ({
    value: choices[field],
    onChange: (value: boolean): void => (preview ? check : choose)({ [field]: value }),
  });
  return (
    <Card
      title="Import as an operator policy"
      description="Security groups only allow, and this sheet has rows that deny"
    >
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          check();
        }}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label="Name" {...bind('name')} />
          <TextField
            label="Priority"
            hint="The lowest is tried first."
            inputMode="numeric"
            mono
            {...bind('priority')}
          />
          <SelectField
            label="Applies to"
            placeholder="Choose a project"
            options={[
              { value: '*', label: 'Every project' },
              ...projects.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            {...bind('project')}
          />
          <TextField
            label="Security group"
            hint="Only the members of groups with this name."
            optional
            {...bind('group')}
          />
        </div>
        <CheckboxField
          label="Import allow rows as pass"
          hint="An operator's allow is final, and overrides the security groups. A pass leaves that traffic to them."
          {...toggle('allow_as_pass')}
        />
        <CheckboxField label="Replace a policy of that name" {...toggle('replace')} />
        <Button type="submit" pending={isBusy && !preview}>
          Preview
        </Button>
      </form>
    </Card>
  );
}

function PolicyPreview(job: PolicyImport & { preview: PolicyImportSummary }): ReactNode {
  const { rules, report, details, impact, result } = job.preview;
  const { projectId } = useActor();
  const router = useRouter();

  async function save(): Promise<void> {
    const done = await job.save();
    if (!done?.id) return;
    toast.success(`Imported ${counted(done.rules.length, 'rule')} as policy ${job.choices.name}`);
    router.push(`/operator-policies/${done.id}`);
  }

  const obstacles: Partial<Record<typeof result, string>> = {
    refused: 'A policy needs all its rows. Mend those in the report.',
    unchanged: 'The policy already says this.',
  };
  return (
    <>
      <ReportCard report={report} skippedAs="Unreadable" />
      <Card
        title="Rules"
        description="The first that matches decides. The rest is left to later policies and the security groups"
        flush
      >
        <LongTable
          label="Rules"
          rows={rules.map((rule, at) => ({ ...rule, id: String(at + 1) }))}
          columns={[
            { header: 'Order', cell: ({ id }) => id, className: 'w-16 tabular-nums text-faint' },
            { header: 'Rule', cell: ({ text }) => text, className: 'wrap-anywhere' },
            { header: 'From', cell: ({ place }) => place, className: 'w-24 text-muted' },
          ]}
        />
      </Card>
      <Card title={`Import as ${job.choices.name}`} description="All of it, or none">
        <div className="space-y-4">
          {result === 'configured' && (
            <Notice
              tone="warn"
              title={`This replaces the policy, with ${counted(details.length, 'difference')}.`}
            />
          )}
          {impact && <ImpactSummary impact={impact} projectId={projectId} />}
          {impact && <ReplaySummary {...impact} />}
          {impact?.warnings.map(({ message }) => (
            <Notice key={message} tone="warn" title={message} />
          ))}
          <Button
            variant="primary"
            pending={job.isBusy}
            disabledReason={obstacles[result]}
            onClick={save}
          >
            Import {counted(rules.length, 'rule')}
          </Button>
        </div>
      </Card>
    </>
  );
}

'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';

import { ImpactSummary } from '@/components/impact/impact-summary';
import { ReplaySummary } from '@/components/impact/replay-summary';
import { hrefOf } from '@/components/links/object-link';
import { Figures } from '@/components/overview/figures';
import { useActor } from '@/components/session/actor';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useRouter } from '@/components/ui/navigation';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { denialReason } from '@/lib/auth/permissions';
import { IMPORT_FORMATS } from '@/lib/formats/import/plan';
import type { ImportSummary } from '@/lib/transfer/import/schema';
import { changesAnything } from '@/lib/transfer/import/wording';

import { GroupChoice, ImportChoices } from './choices';
import { DropZone } from './drop-zone';
import { PolicyImporter, type Projects } from './policy-importer';
import { GroupsCard, ReportCard } from './preview-cards';
import { ProgressBar } from './progress-bar';
import { SourcesCard } from './sources-card';
import { type Import, useImport } from './use-import';

export function Importer({
  mostBytes,
  projects,
}: {
  mostBytes: number;
  projects: Projects;
}): ReactNode {
  const job = useImport(mostBytes);
  const { file, preview, work, error } = job;
  const actor = useActor();
  const denial = denialReason(actor, 'policy:write');
  const isPolicy = job.needsPolicy && !denialReason(actor, 'policies:manage');
  return (
    <>
      <DropZone
        file={file}
        caption={preview && `Read as ${IMPORT_FORMATS[preview.format]}`}
        disabledReason={work?.isSaving ? 'An import is under way.' : denial}
        onFile={job.open}
      />
      {isPolicy && file && <PolicyImporter file={file} projects={projects} />}
      {error && !isPolicy && (
        <Notice tone="danger" title="The file is not imported">
          {error}
        </Notice>
      )}
      {job.needsGroup && <GroupChoice choose={job.choose} />}
      {preview ? <Preview {...job} preview={preview} /> : work && <ProgressBar {...work} />}
      {!preview && !work && !isPolicy && <SourcesCard />}
    </>
  );
}

function Preview(job: Import & { preview: ImportSummary }): ReactNode {
  const { preview, work } = job;
  const { rules, impact, report } = preview;
  const { projectId, projectName } = useActor();
  const router = useRouter();

  async function save(): Promise<void> {
    const done = await job.save();
    const [largest] = done?.groups.toSorted((a, b) => b.create - a.create) ?? [];
    if (!done || !largest?.id) return;
    const groups = counted(done.groups.length, 'group');
    toast.success(`Imported ${counted(done.rules.create, 'rule')} into ${groups}`);
    router.push(hrefOf('security_group', largest.id));
  }

  const skipped = report.filter(({ level }) => level === 'skipped').length;
  return (
    <>
      <Figures
        figures={[
          { label: 'Rules to create', value: rules.create },
          { label: 'Already present', value: rules.present },
          { label: 'Left out', value: skipped, tone: 'text-warn' },
        ]}
      />
      <ReportCard report={report} />
      <GroupsCard groups={preview.groups} />
      <Card title={`Import into ${projectName}`} description="All of it, or none">
        <div className="space-y-4">
          <ImportChoices {...job} disabled={!!work?.isSaving} />
          {impact?.effective && <ImpactSummary impact={impact} projectId={projectId} />}
          {impact && <ReplaySummary {...impact} />}
          {impact?.effective === false && changesAnything(preview) && (
            <p className="text-muted">
              No interface is affected yet. Those that join these groups will be.
            </p>
          )}
          {impact?.warnings.map(({ message }) => (
            <Notice key={message} tone="warn" title={message} />
          ))}
          <div className="flex flex-wrap items-center gap-x-4 gap-y-3">
            <Button
              variant="primary"
              pending={!!work}
              disabledReason={obstacleOf(preview)}
              onClick={save}
            >
              Import {counted(rules.create, 'rule')}
              {rules.remove > 0 && ` and remove ${rules.remove.toLocaleString('en-US')}`}
            </Button>
            {work && <ProgressBar {...work} />}
          </div>
        </div>
      </Card>
    </>
  );
}

function obstacleOf(preview: ImportSummary): string | undefined {
  if (!preview.impact) return 'The quota is too low.';
  return changesAnything(preview) ? undefined : 'The file holds nothing new that can be imported.';
}

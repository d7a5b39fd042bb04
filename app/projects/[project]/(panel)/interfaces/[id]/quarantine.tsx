import type { ReactNode } from 'react';

import { QuarantineBanner } from '@/components/quarantine/quarantine-banner';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { loadPage, statusOf } from '@/lib/panel/load-page';
import { subjectsTrusting } from '@/lib/resources/interfaces/trusting-groups';
import { currentRuntime } from '@/lib/runtime';

export async function QuarantineSection({
  stored,
  denial,
}: {
  stored: Interface;
  denial: string | undefined;
}): Promise<ReactNode> {
  const { id, revision_number: revision, quarantine, security_groups } = stored;
  if (!quarantine) return null;
  const { visible, hasHidden } = await loadPage((read) => subjectsTrusting(read, security_groups));
  const statuses = await currentRuntime().enforcement.statuses(visible);
  const subject = { kind: 'interface', id } as const;
  return (
    <QuarantineBanner
      target={{ id, revision }}
      quarantine={quarantine}
      denial={denial}
      own={{ subject, status: await statusOf(subject) }}
      trusting={visible.map((each, index) => ({ subject: each, status: statuses[index] }))}
      hasHidden={hasHidden}
    />
  );
}

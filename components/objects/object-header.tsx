import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { ManagedBadge } from '@/components/links/balancer-links';
import { OBJECT_KINDS, type PageKind } from '@/components/links/object-link';
import { StatusBadge } from '@/components/status/status-badge';
import { PanelButton } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { nameOf } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import type { Target } from '@/lib/model/context';
import type { ActionContext, ActionResult } from '@/lib/panel/result';
import type { ObjectSummary } from '@/lib/views/summary';

interface ObjectHeaderProps {
  kind: PageKind;
  object: ObjectSummary;
  status: Status | undefined;
  badges?: ReactNode;
  /** Before Edit and Delete. */
  actions?: ReactNode;
  deleteAction: (target: Target, context: ActionContext) => Promise<ActionResult>;
  /** What deleting does, and what would stop it. */
  deleteEffect: ReactNode;
}

/** The top of an object's page. Its Edit button opens `?panel=edit`. */
export function ObjectHeader({
  kind,
  object,
  status,
  badges,
  actions,
  deleteAction,
  deleteEffect,
}: ObjectHeaderProps): ReactNode {
  const { label, plural, path } = OBJECT_KINDS[kind];
  const { id, revision_number: revision, denial: disabledReason } = object;
  return (
    <PageHeader
      parent={{ href: path, label: plural }}
      title={nameOf(object)}
      description={object.description}
      badges={
        <>
          <StatusBadge subject={{ kind, id }} initial={status} />
          <ManagedBadge clusterId={object.managedBy} />
          {badges}
        </>
      }
      actions={
        <>
          {actions}
          <PanelButton panel="edit" disabledReason={disabledReason}>
            <Pencil /> Edit
          </PanelButton>
          <ConfirmAction
            title={`Delete ${nameOf(object)}?`}
            description={deleteEffect}
            confirmLabel={`Delete ${label.toLowerCase()}`}
            action={deleteAction.bind(null, { id, revision })}
            previewed
            success={`${label} deleted`}
            thenGoTo={path}
            button={{ disabledReason }}
          >
            <Trash2 /> Delete
          </ConfirmAction>
        </>
      }
    />
  );
}

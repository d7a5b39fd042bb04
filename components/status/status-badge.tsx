'use client';

import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleOff,
  CircleX,
  Eye,
} from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Status } from '@/lib/backends/types';
import type { Subject } from '@/lib/model/subject';
import { useLiveStatus } from './live-status';

const LOOKS = {
  pending: { label: 'Pending', tone: 'warn', Icon: CircleDashed },
  applied: { label: 'Applied', tone: 'neutral', Icon: CircleDot },
  enforced: { label: 'Enforced', tone: 'ok', Icon: CircleCheck },
  monitoring: { label: 'Monitoring', tone: 'info', Icon: Eye },
  failed: { label: 'Failed', tone: 'danger', Icon: CircleX },
  no_switch: { label: 'No switch', tone: 'warn', Icon: CircleOff },
  unknown: { label: 'Unknown', tone: 'neutral', Icon: CircleHelp },
} as const;

export function StateBadge({ status }: { status: Status | undefined }): ReactNode {
  const { label, tone, Icon } = LOOKS[status?.state ?? 'unknown'];
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}

export function StatusReason({ status }: { status: Status | undefined }): ReactNode {
  if (!status) return <p>The server is not reporting on this, so its status cannot be told.</p>;
  return (
    <>
      <p>{status.reason}</p>
      <Chassis label="Confirmed by" names={status.confirmed} />
      <Chassis label="Waiting for" names={status.lagging} />
    </>
  );
}

function Chassis({ label, names }: { label: string; names: readonly string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <p className="mt-1 text-muted">
      {label} <span className="font-mono text-ink">{names.join(', ')}</span>
    </p>
  );
}

interface StatusProps {
  subject: Subject;
  /** As the server rendered it. From then on the badge follows the switch by itself. */
  initial: Status | undefined;
}

/** Pressing it gives the reason, and the chassis that have and have not confirmed. */
export function StatusBadge({ subject, initial }: StatusProps): ReactNode {
  const status = useLiveStatus(subject, initial);
  return (
    <Popover.Root>
      <Popover.Trigger
        title={status?.reason}
        className="inline-flex h-6 items-center rounded align-middle"
      >
        <span className="sr-only">Status: </span>
        <StateBadge status={status} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Enforcement"
          sideOffset={4}
          collisionPadding={8}
          className="floating max-w-xs px-3 py-2 text-xs wrap-anywhere outline-none"
        >
          <StatusReason status={status} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** The status with its reason written out, for an object's own page. */
export function StatusDetail({ subject, initial }: StatusProps): ReactNode {
  const status = useLiveStatus(subject, initial);
  return (
    <div role="status" className="wrap-anywhere">
      <div className="mb-2">
        <StateBadge status={status} />
      </div>
      <StatusReason status={status} />
    </div>
  );
}

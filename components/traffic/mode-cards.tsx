import type { ReactNode } from 'react';
import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { counted } from '@/components/ui/text';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { updateInterfaceAction } from '@/lib/panel/actions/interfaces';
import { enforceMembersAction } from '@/lib/panel/actions/proposals';

const ENFORCE = {
  verb: 'Enforce',
  title: 'Enforce its groups?',
  description: 'What no rule allows is dropped from then on. Connections that a rule allows go on.',
  confirmLabel: 'Enforce',
  success: 'Monitor mode ended',
  danger: false,
};
const MONITOR = {
  verb: 'Monitor',
  title: 'Put it in monitor mode?',
  description:
    'Its groups then drop nothing, and what they would drop is recorded. It stays pinned to its addresses.',
  confirmLabel: 'Start monitoring',
  success: 'Monitor mode started',
};

export function ModeCard({
  stored,
  denial,
}: {
  stored: Interface;
  denial: string | undefined;
}): ReactNode {
  const { id, revision_number: revision } = stored;
  const isMonitored = stored.enforcement_mode === 'monitor';
  const { verb, ...words } = isMonitored ? ENFORCE : MONITOR;
  const change = (
    <ConfirmAction
      {...words}
      button={{ variant: 'ghost', size: 'sm', disabledReason: denial }}
      action={updateInterfaceAction.bind(
        null,
        { id, revision },
        { enforcement_mode: isMonitored ? 'enforce' : 'monitor' },
      )}
      previewed
    >
      {verb}
    </ConfirmAction>
  );
  return (
    <Card title="Mode" actions={change}>
      <p className="flex items-start gap-2 text-muted">
        <Badge tone={isMonitored ? 'warn' : 'ok'}>{isMonitored ? 'Monitor' : 'Enforce'}</Badge>
        {isMonitored ? 'Its groups drop nothing.' : 'What no rule allows is dropped.'}
      </p>
      <Link href={`/traffic?interface_id=${id}`} className="mt-2 inline-block link py-0.5">
        See its traffic
      </Link>
    </Card>
  );
}

export function MonitoredMembersCard({
  groupId,
  count,
  denial,
}: {
  groupId: string;
  count: number;
  denial: string | undefined;
}): ReactNode {
  if (count === 0) return null;
  const { verb, ...words } = ENFORCE;
  const enforce = (
    <ConfirmAction
      {...words}
      title={`Enforce on ${counted(count, 'member')}?`}
      button={{ size: 'sm', disabledReason: denial }}
      action={enforceMembersAction.bind(null, groupId)}
      previewed
    >
      {verb}…
    </ConfirmAction>
  );
  return (
    <Card title="Monitor mode" actions={enforce}>
      <p className="text-muted">
        On {counted(count, 'member')}, nothing is dropped yet.{' '}
        <Link href={`/traffic?security_group_id=${groupId}&verdict=would_drop`} className="link">
          See what would be
        </Link>
        .
      </p>
    </Card>
  );
}

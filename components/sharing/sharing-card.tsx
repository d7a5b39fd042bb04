import { Globe, Users } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Card } from '@/components/ui/card';
import { revokeShareAction } from '@/lib/panel/actions/shares';
import type { ShareRow, Sharing } from '@/lib/views/sharing';

import { ShareButton, type SharedObject } from './share-dialog';

interface SharingCardProps {
  object: SharedObject;
  sharing: Sharing;
  disabledReason?: string;
}

export function SharingCard({ object, sharing, disabledReason }: SharingCardProps): ReactNode {
  return (
    <Card title="Sharing" actions={<ShareButton object={object} disabledReason={disabledReason} />}>
      {sharing.sharedBy !== undefined && (
        <p className="wrap-anywhere text-muted">
          Project <span className="font-medium text-ink">{sharing.sharedBy}</span> shares this with
          you. You can use it, and its changes reach your{' '}
          {object.kind === 'network' ? 'interfaces' : 'rules'} at once.
        </p>
      )}
      {sharing.sharedBy === undefined && sharing.shares.length === 0 && (
        <p className="text-faint">Not shared with any project.</p>
      )}
      {sharing.shares.length > 0 && (
        <ul aria-label="Shared with" className="-my-1 -mr-2 space-y-1">
          {sharing.shares.map((share) => (
            <Share key={share.id} share={share} disabledReason={disabledReason} />
          ))}
        </ul>
      )}
    </Card>
  );
}

function Share({ share, disabledReason }: { share: ShareRow; disabledReason?: string }): ReactNode {
  const target = share.isEveryone ? 'every project' : share.targetName;
  return (
    <li className="flex items-center gap-2">
      {share.isEveryone ? <Globe className="text-faint" /> : <Users className="text-faint" />}
      <span className="grow wrap-anywhere">{share.isEveryone ? 'Every project' : target}</span>
      <ConfirmAction
        title={`Stop sharing with ${target}?`}
        description="No traffic changes: this is refused while a rule or an interface there still needs the share."
        confirmLabel="Stop sharing"
        action={revokeShareAction.bind(null, share.id)}
        success="Share revoked"
        button={{
          variant: 'ghost',
          size: 'sm',
          disabledReason: share.canRevoke
            ? disabledReason
            : 'Only an operator can revoke this share.',
          'aria-label': `Revoke the share with ${target}`,
        }}
      >
        Revoke
      </ConfirmAction>
    </li>
  );
}

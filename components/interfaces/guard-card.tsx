import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { updateInterfaceAction } from '@/lib/panel/actions/interfaces';

const EXEMPT = {
  verb: 'Exempt',
  title: 'Let it be a DHCP server or a router?',
  description: "Its guest can then decide its neighbours' addresses, gateway and name servers.",
  success: 'Interface exempted',
};

const GUARD = {
  verb: 'Guard',
  title: 'Guard it again?',
  description: 'Neighbours that depend on it lose their leases and routes as those run out.',
  success: 'Interface guarded',
};

export function GuardCard({
  stored: { id, revision_number: revision, dhcp_ra_guard: isOn },
  isOperator,
}: {
  stored: Interface;
  isOperator: boolean;
}): ReactNode {
  const { verb, ...words } = isOn ? EXEMPT : GUARD;
  const disabledReason = isOperator ? undefined : 'Only an operator can change this.';
  const change = (
    <ConfirmAction
      {...words}
      button={{ variant: 'ghost', size: 'sm', disabledReason }}
      confirmLabel={`${verb} interface`}
      action={updateInterfaceAction.bind(null, { id, revision }, { dhcp_ra_guard: !isOn })}
      previewed
    >
      {verb}
    </ConfirmAction>
  );
  return (
    <Card title="DHCP and router guard" actions={change}>
      <p className="flex items-start gap-2 text-muted">
        <Badge tone={isOn ? 'ok' : 'warn'}>{isOn ? 'On' : 'Exempt'}</Badge>
        {isOn
          ? 'It may not be a DHCP server or a router.'
          : 'It may be a DHCP server and a router.'}
      </p>
    </Card>
  );
}

import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { TimeOrNever } from '@/components/identity/time-or-never';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Property, PropertyList } from '@/components/ui/property-list';
import { RelativeTime } from '@/components/ui/relative-time';
import { revokeHostTokenAction } from '@/lib/panel/actions/hosts';
import type { HostWithAgent } from '@/lib/views/hosts';

export function AgentCard({
  host: { id, agent, token_issued_at },
}: {
  host: HostWithAgent;
}): ReactNode {
  return (
    <Card title="Agent">
      <PropertyList>
        <Property label="Last heard">
          <TimeOrNever date={agent.seen_at} />
        </Property>
        {agent.report && <Property label="Version">{agent.report.agentVersion}</Property>}
        {agent.chassis && <Property label="OVN chassis">{agent.chassis.name}</Property>}
        <Property label="Token">
          {token_issued_at ? (
            <>
              Issued <RelativeTime date={token_issued_at} />
            </>
          ) : (
            'Revoked'
          )}
        </Property>
      </PropertyList>
      <div className="mt-3 flex gap-2">
        <PanelButton panel="token" size="sm">
          New token
        </PanelButton>
        <ConfirmAction
          button={{
            size: 'sm',
            disabledReason: token_issued_at ? undefined : 'There is no token.',
          }}
          title="Revoke the token?"
          description="The agent is cut off at once. It keeps enforcing what it holds, and gets no changes."
          confirmLabel="Revoke token"
          action={revokeHostTokenAction.bind(null, id)}
          success="Token revoked"
        >
          Revoke
        </ConfirmAction>
      </div>
    </Card>
  );
}

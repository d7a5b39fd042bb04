import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { AgentBadge } from '@/components/hosts/agent-badge';
import { AgentCard } from '@/components/hosts/agent-card';
import { BridgesCard } from '@/components/hosts/bridges-card';
import { MapNetworkPanel } from '@/components/hosts/map-network-panel';
import { ShutTapsCard } from '@/components/hosts/shut-taps-card';
import { NewTokenPanel } from '@/components/hosts/token-panels';
import { UnguardedPortsCard } from '@/components/hosts/unguarded-ports-card';
import { warningsOf } from '@/components/hosts/warnings';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { ButtonLink } from '@/components/ui/button';
import { WithAside } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { deleteHostAction } from '@/lib/panel/actions/hosts';
import { idOfPage, loadPage, type ObjectPageProps } from '@/lib/panel/load-page';
import { getHost } from '@/lib/resources/hosts/read';
import { currentRuntime } from '@/lib/runtime';
import { type HostWithAgent, viewNetworkChoices, withAgents } from '@/lib/views/hosts';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: (await loadPage((read) => getHost(read, id))).name };
}

export default async function HostPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const { panel } = await props.searchParams;
  const stored = await loadPage((read) => getHost(read, id));
  const [host] = (await withAgents(currentRuntime(), [stored])) as [HostWithAgent];
  const networks = await loadPage(viewNetworkChoices);
  const actions = (
    <>
      <ButtonLink href={`/port-security?q=${encodeURIComponent(host.name)}`}>
        What it guards
      </ButtonLink>
      <ConfirmAction
        title={`Delete ${host.name}?`}
        description="Its token stops working. Its switch keeps the flows that it has: shut TAPs stay shut, and so are new ones on its mapped bridges."
        confirmLabel="Delete host"
        action={deleteHostAction.bind(null, id)}
        success="Host deleted"
        thenGoTo="/hosts"
      >
        Delete
      </ConfirmAction>
    </>
  );
  return (
    <>
      <PageHeader
        title={host.name}
        description={host.description}
        parent={{ href: '/hosts', label: 'Hosts' }}
        badges={<AgentBadge agent={host.agent} />}
        actions={actions}
      />
      <WithAside aside={<AgentCard host={host} />}>
        {host.agent.state === 'silent' && (
          <Notice tone="warn" title="The agent is not reporting">
            The host keeps enforcing what it last received, and gets no changes. This page shows its
            last report.
          </Notice>
        )}
        {warningsOf(host).map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <BridgesCard host={host} networks={networks} />
        <ShutTapsCard host={host} />
        <UnguardedPortsCard host={host} />
      </WithAside>
      {panel === 'token' && <NewTokenPanel hostId={id} />}
      {panel === 'map' && <MapNetworkPanel hostId={id} networks={networks} />}
      {!panel && <RefreshOnChange />}
    </>
  );
}

import { Fragment, type ReactNode } from 'react';

import { CoverageMap } from '@/components/coverage/coverage-map';
import { FlowsCard } from '@/components/port-security/flows-card';
import { AclCard } from '@/components/port-security/rules-card';
import { Notice } from '@/components/ui/notice';
import type { Sent } from '@/lib/backends/agent-types';
import { isServiceError } from '@/lib/model/errors';
import type { SearchParams } from '@/lib/model/table-query';
import { loadPage } from '@/lib/panel/load-page';
import { currentRuntime } from '@/lib/runtime';
import { viewMap } from '@/lib/views/coverage';
import { policyMapInput, viewPacketCounts } from '@/lib/views/guards';

export async function RulesTab({
  sent: { hostId, object, shared, confirmation },
  id,
  name,
  params,
}: {
  sent: Sent;
  id: string;
  name: string;
  params: SearchParams;
}): Promise<ReactNode> {
  if (!object) return null;
  const { guard, version } = object;
  if (guard.kind === 'open')
    return (
      <Notice tone="warn" title="Port security is off">
        Nothing is filtered or pinned.
      </Notice>
    );
  if (guard.kind === 'unpinned')
    return (
      <Notice tone="warn" title="Port security is off">
        {guard.operator.isQuarantined
          ? 'It is in quarantine, so only its forensic sources reach it.'
          : 'Nothing is pinned, and all passes that no operator policy denies.'}
      </Notice>
    );
  if (guard.kind === 'shut')
    return (
      <Notice tone="warn" title="Nothing passes">
        {guard.reason}
      </Notice>
    );
  const packets =
    confirmation && (await loadPage((read) => viewPacketCounts(read, hostId, version)));
  return (['ingress', 'egress'] as const).map((direction) => (
    <Fragment key={direction}>
      <CoverageMap
        {...viewMap(policyMapInput({ ...guard, shared }, direction), direction, params)}
        of={{ kind: 'port_security', id }}
        subject={`PortSecurity ${name}`}
        whenEmpty="No rule admits any, and the default drops it."
      />
      <AclCard policy={guard.policy} direction={direction} packets={packets} />
    </Fragment>
  ));
}

export async function FlowsTab({
  sent: { hostId, object, confirmation },
}: {
  sent: Sent;
}): Promise<ReactNode> {
  if (!object) return null;
  const flows = await currentRuntime()
    .enforcement.agents.ask(hostId, { type: 'flows', name: object.name })
    .then(({ lines }) => lines)
    .catch((error: unknown) => {
      if (isServiceError(error)) return error;
      throw error;
    });
  return <FlowsCard flows={flows} total={confirmation?.flowCount ?? null} />;
}

import { Pencil, Trash2 } from 'lucide-react';
import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { ObjectLink } from '@/components/links/object-link';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { PortSecurityEditor } from '@/components/port-security/editor';
import { StatusDetail } from '@/components/status/status-badge';
import { PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Property, PropertyList } from '@/components/ui/property-list';
import { Tabs } from '@/components/ui/tabs';
import { nameOf } from '@/components/ui/text';
import type { Sent } from '@/lib/backends/agent-types';
import { writePortSecurities } from '@/lib/formats/port-security';
import { choiceParam } from '@/lib/model/table-query';
import { deletePortSecurityAction } from '@/lib/panel/actions/port-security';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { getPortSecurity, type StoredPortSecurity } from '@/lib/resources/port-security/read';
import { currentRuntime } from '@/lib/runtime';
import { viewGuard } from '@/lib/views/guards';

import { FlowsTab, RulesTab } from './tabs';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => viewGuard(read, id))) };
}

export default async function PortSecurityPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const row = await loadPage((read) => viewGuard(read, id));
  const sent = (await currentRuntime().enforcement.agents.sent([id])).get(id) ?? notFound();
  const stored =
    row.kind === 'port_security'
      ? await loadPage((read) => getPortSecurity(read, sent.hostId, id))
      : undefined;
  const tab = choiceParam(params, 'tab', stored ? ['rules', 'flows', 'yaml'] : ['rules', 'flows']);
  const subject = { kind: row.kind, id };

  const aside = (
    <>
      <Card title="Status">
        <StatusDetail subject={subject} initial={await statusOf(subject)} />
      </Card>
      <OnTheHost sent={sent} hostName={row.hostName} />
    </>
  );
  const tabs = [
    { id: 'rules', label: 'Rules' },
    { id: 'flows', label: 'Flows', count: sent.confirmation?.flowCount },
    ...(stored ? [{ id: 'yaml', label: 'YAML' }] : []),
  ];
  return (
    <>
      <PageHeader
        title={nameOf(row)}
        parent={{ href: '/port-security', label: 'PortSecurity' }}
        description={
          !stored && (
            <>
              Compiled from the groups of interface <ObjectLink {...row} kind="interface" />.
            </>
          )
        }
        actions={stored && <Actions stored={stored} />}
      />
      <Tabs label="Sections" tabs={tabs} current={tab} />
      <WithAside aside={aside}>
        {tab === 'rules' && <RulesTab sent={sent} id={id} name={nameOf(row)} params={params} />}
        {tab === 'flows' && <FlowsTab sent={sent} />}
        {tab === 'yaml' && stored && (
          <CodeBlock label="manifest" code={writePortSecurities([stored.manifest])} />
        )}
      </WithAside>
      {params.panel === 'edit' && stored ? (
        <PortSecurityEditor hosts={[stored.host]} stored={stored} />
      ) : (
        <RefreshOnChange />
      )}
    </>
  );
}

function OnTheHost({
  sent: { hostId, object, confirmation },
  hostName,
}: {
  sent: Sent;
  hostName: string;
}): ReactNode {
  const policy = object?.guard.kind === 'filter' ? object.guard.policy : undefined;
  const facts = {
    Bridge: object?.bridge,
    TAP: confirmation?.tap,
    MAC: policy?.allowedMac,
    IP: policy && [...policy.allowedIps, ...policy.allowedIp6].join(', '),
    Pairs: policy?.addressPairs.map(({ ip, mac }) => `${ip} at ${mac}`).join(', '),
    Cookie: confirmation?.cookie,
  };
  return (
    <Card title="On the host">
      <PropertyList>
        <Property label="Host">
          <Link href={`/hosts/${hostId}`} className="link">
            {hostName}
          </Link>
        </Property>
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <Property key={label} label={label}>
                <span className="font-mono">{value}</span>
              </Property>
            ),
        )}
      </PropertyList>
    </Card>
  );
}

function Actions({ stored: { id, name, host } }: { stored: StoredPortSecurity }): ReactNode {
  return (
    <>
      <PanelButton panel="edit">
        <Pencil /> Edit
      </PanelButton>
      <ConfirmAction
        title={`Delete ${name}?`}
        description={`When the agent on ${host.name} gets the change, it removes the flows, and nothing filters the TAP. Until then they stay.`}
        confirmLabel="Delete PortSecurity"
        action={deletePortSecurityAction.bind(null, host.id, id)}
        success="PortSecurity deleted"
        thenGoTo="/port-security"
      >
        <Trash2 /> Delete
      </ConfirmAction>
    </>
  );
}

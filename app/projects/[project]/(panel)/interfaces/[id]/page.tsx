import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AdoptionCard } from '@/components/adoption/adoption-card';
import { BindingCard } from '@/components/binding/binding-card';
import { PlugInCard } from '@/components/binding/plug-in-card';
import { CoverageMap } from '@/components/coverage/coverage-map';
import { ExplainLinks } from '@/components/explain/explain-links';
import { InterfaceHostCard } from '@/components/hosts/interface-host';
import { GroupLinks } from '@/components/interfaces/columns';
import { EditInterfacePanel } from '@/components/interfaces/edit-panel';
import { GuardCard } from '@/components/interfaces/guard-card';
import { OvnExceptions } from '@/components/interfaces/ovn-exceptions';
import { PinCard } from '@/components/interfaces/pin-card';
import { ObjectLink } from '@/components/links/object-link';
import { DetailsCard } from '@/components/objects/details-card';
import { ObjectHeader } from '@/components/objects/object-header';
import { TagsCard } from '@/components/tags/tags-card';
import { ModeCard } from '@/components/traffic/mode-cards';
import { PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Property } from '@/components/ui/property-list';
import { nameOf } from '@/components/ui/text';
import { gather } from '@/lib/model/deferred';
import { deleteInterfaceAction } from '@/lib/panel/actions/interfaces';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { getInterface } from '@/lib/resources/interfaces/read';
import { getBinding } from '@/lib/resources/interfaces/read-binding';
import { currentRuntime } from '@/lib/runtime';
import { loadUsedServices } from '@/lib/traffic/use';
import { viewInterfaceAdoption } from '@/lib/views/adoption';
import { viewInterfacePlace } from '@/lib/views/hosts';
import { viewInterface, viewInterfaceChoices, viewInterfaceCoverage } from '@/lib/views/interfaces';
import { InstanceSection } from './instance';

const kind = 'interface';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => getInterface(read, id))) };
}

export default async function InterfacePage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const { panel } = params;
  const ovn = await currentRuntime().enforcement.foreignPorts();
  const { row, stored, choices, maps, used, placement, adoption, binding } = await loadPage(
    async (read) => {
      const row = await viewInterface(read, id);
      return gather({
        row,
        stored: await getInterface(read, id),
        choices: panel === 'edit' && (await viewInterfaceChoices(read, row.project_id)),
        maps: await viewInterfaceCoverage(read, row, params),
        used: await loadUsedServices(read, { kind, id }),
        placement: await viewInterfacePlace(read, id),
        adoption: await viewInterfaceAdoption(read, ovn, id),
        binding: await getBinding(read, id),
      });
    },
  );
  const { host, ...place } = placement;
  // Where it matters, it comes first. A normal interface with no host has nothing to show.
  const isUnusual = binding.state === 'failed' || binding.vnic_type !== 'normal';
  const { denial, revision_number: revision } = row;
  const hasPort = !isUnusual || binding.state === 'bound';
  const subject = `interface ${nameOf(row)}`;
  const why =
    row.groups.length === 0 ? 'It is in no security group' : 'No rule of its groups allows any';

  const change = (
    <PanelButton panel="edit" variant="ghost" size="sm" disabledReason={denial}>
      Change <span className="sr-only">security groups</span>
    </PanelButton>
  );
  const aside = (
    <>
      <Card title="Security groups" actions={change}>
        <GroupLinks {...row} />
      </Card>
      {row.isFiltered && <ModeCard stored={stored} denial={denial} />}
      <ExplainLinks interfaceId={id} />
      <PinCard stored={stored} />
      {row.isFiltered && <GuardCard stored={stored} isOperator={host !== undefined} />}
      {host && !adoption && (
        <InterfaceHostCard {...host} vnicType={binding.vnic_type} id={id} revision={revision} />
      )}
      <InstanceSection
        id={id}
        projectId={row.project_id}
        isServed={place.isOnAgent && row.isFiltered}
        isEditing={panel === 'instance'}
        denial={denial}
      />
      <DetailsCard object={row} projectName={row.projectName}>
        <Property label="Network">
          <ObjectLink kind="network" {...row.network} />
        </Property>
        {stored.device_id && <Property label="Device">{stored.device_id}</Property>}
      </DetailsCard>
      <TagsCard
        subject={{ kind, id }}
        tags={row.tags}
        revision={revision}
        disabledReason={denial}
      />
    </>
  );
  return (
    <>
      <ObjectHeader
        kind={kind}
        object={row}
        status={await statusOf({ kind, id })}
        deleteAction={deleteInterfaceAction}
        deleteEffect="Its addresses are freed, and its guest loses the network once its switch has the change. This cannot be undone."
      />
      <WithAside aside={aside}>
        {adoption && <AdoptionCard {...adoption} />}
        {isUnusual && <BindingCard binding={binding} />}
        {!row.isEnabled && (
          <Notice tone="warn" title="Admin state is down">
            No traffic passes. The maps show what would, once it is up.
          </Notice>
        )}
        {row.isMonitored && (
          <Notice tone="warn" title="Monitor mode">
            Its groups drop nothing in either direction
            {adoption && ", and only the owner's rules do"}. Each group&apos;s Proposal tab turns
            its traffic into rules.
          </Notice>
        )}
        {!row.isFiltered && (
          <Notice tone="warn" title="Port security is off">
            Nothing is filtered in either direction, and the guest can send from any address.
          </Notice>
        )}
        <CoverageMap
          {...maps.ingress}
          used={used}
          subject={subject}
          of={{ kind, id }}
          whenEmpty={`${why}, so nobody can open a connection to it.`}
        />
        <CoverageMap
          {...maps.egress}
          used={used}
          subject={subject}
          of={{ kind, id }}
          whenEmpty={`${why}, so it cannot open a connection.`}
        />
        {row.isFiltered && hasPort && <OvnExceptions {...place} isGuarded={stored.dhcp_ra_guard} />}
        {!isUnusual && binding.state === 'bound' && <BindingCard binding={binding} />}
        {!adoption && <PlugInCard stored={stored} binding={binding} />}
      </WithAside>
      {choices && <EditInterfacePanel {...choices} stored={stored} disabledReason={denial} />}
    </>
  );
}

import { Biohazard } from 'lucide-react';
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
import { PoliciesCard } from '@/components/interfaces/policies-card';
import { RuleNotices, whyClosed } from '@/components/interfaces/rule-notices';
import { ObjectLink } from '@/components/links/object-link';
import { DetailsCard } from '@/components/objects/details-card';
import { ObjectHeader } from '@/components/objects/object-header';
import { QuarantineMark } from '@/components/quarantine/quarantine-mark';
import { QuarantinePanel } from '@/components/quarantine/quarantine-panel';
import { TagsCard } from '@/components/tags/tags-card';
import { ModeCard } from '@/components/traffic/mode-cards';
import { PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { Property } from '@/components/ui/property-list';
import { nameOf } from '@/components/ui/text';
import { denialReason } from '@/lib/auth/permissions';
import { gather } from '@/lib/model/deferred';
import { deleteInterfaceAction } from '@/lib/panel/actions/interfaces';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { getInterface } from '@/lib/resources/interfaces/read';
import { getBinding } from '@/lib/resources/interfaces/read-binding';
import { currentRuntime } from '@/lib/runtime';
import { loadUsedServices } from '@/lib/traffic/use';
import { viewInterfaceAdoption } from '@/lib/views/adoption';
import { viewInterfacePlace } from '@/lib/views/hosts';
import { viewInterface, viewInterfaceChoices, viewInterfaceCoverage } from '@/lib/views/interfaces';
import { viewPoliciesOver } from '@/lib/views/operator-policies';
import { InstanceSection } from './instance';
import { QuarantineSection } from './quarantine';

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
  const { row, stored, choices, maps, used, placement, adoption, binding, policies } =
    await loadPage(async (read) => {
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
        policies: await viewPoliciesOver(read, {
          projectId: row.project_id,
          groupIds: row.groups.map((group) => group.id),
        }),
      });
    });
  const { host, ...place } = placement;
  // Where it matters, it comes first. A normal interface with no host has nothing to show.
  const isUnusual = binding.state === 'failed' || binding.vnic_type !== 'normal';
  const { denial, revision_number: revision } = row;
  const hasPort = !isUnusual || binding.state === 'bound';
  const subject = `interface ${nameOf(row)}`;
  const hasPolicies = policies.length > 0;
  const why = whyClosed(row, hasPolicies);
  const operatorsOnly = denialReason(await requireActor(), 'policies:manage');
  const quarantine = !row.isQuarantined && (
    <PanelButton panel="quarantine" disabledReason={operatorsOnly}>
      <Biohazard /> Quarantine
    </PanelButton>
  );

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
      <PoliciesCard policies={policies} isQuarantined={row.isQuarantined} />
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
        badges={<QuarantineMark {...row} />}
        actions={quarantine}
        deleteAction={deleteInterfaceAction}
        deleteEffect="Its addresses are freed, and its guest loses the network once its switch has the change. This cannot be undone."
      />
      <WithAside aside={aside}>
        <QuarantineSection stored={stored} denial={operatorsOnly} />
        {adoption && <AdoptionCard {...adoption} />}
        {isUnusual && <BindingCard binding={binding} />}
        <RuleNotices row={row} hasPolicies={hasPolicies} isAdopted={Boolean(adoption)} />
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
        {row.isFiltered && hasPort && !row.isQuarantined && (
          <OvnExceptions {...place} isGuarded={stored.dhcp_ra_guard} />
        )}
        {!isUnusual && binding.state === 'bound' && <BindingCard binding={binding} />}
        {!adoption && <PlugInCard stored={stored} binding={binding} />}
      </WithAside>
      {panel === 'quarantine' && !operatorsOnly && <QuarantinePanel stored={stored} />}
      {choices && <EditInterfacePanel {...choices} stored={stored} disabledReason={denial} />}
    </>
  );
}

import { Plus, Server } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { DriversCard } from '@/components/binding/drivers-card';
import { RackSwitchPanel, WiringPanel } from '@/components/binding/machine-panels';
import { AgentBadge } from '@/components/hosts/agent-badge';
import { DepartedChassisCard } from '@/components/hosts/departed-chassis-card';
import { NewHostPanel } from '@/components/hosts/token-panels';
import { warningsOf } from '@/components/hosts/warnings';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CardTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { type Column, NameCell, Table } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import { DEFAULT_DRIVER_ORDER } from '@/lib/binding/registry';
import type { Chassis } from '@/lib/model/chassis';
import { loadTablePage, parseTableQuery } from '@/lib/model/table-query';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { listHosts } from '@/lib/resources/hosts/read';
import { currentRuntime } from '@/lib/runtime';
import { type HostWithAgent, withAgents } from '@/lib/views/hosts';
import { listMachines } from '@/lib/views/machines';

export const metadata: Metadata = { title: 'Hosts' };

const HOST_COLUMNS: Column<HostWithAgent>[] = [
  {
    header: 'Name',
    cell: ({ id, name, description }) => (
      <NameCell href={`/hosts/${id}`} name={name} description={description} />
    ),
  },
  { header: 'Agent', cell: (host) => <AgentState {...host} /> },
  {
    header: 'Mapped bridges',
    hideBelow: 'md',
    className: 'font-mono',
    cell: ({ mappings }) => mappings.map(({ bridge }) => bridge).join(', '),
  },
  {
    header: 'Objects',
    hideBelow: 'sm',
    align: 'right',
    cell: ({ agent }) => Object.keys(agent.report?.objects ?? {}).length,
  },
];

const CHASSIS_COLUMNS: Column<Chassis & { id: string; host?: HostWithAgent }>[] = [
  { header: 'Name', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
  {
    header: 'Flows',
    cell: ({ isCurrent }) =>
      isCurrent ? <Badge tone="ok">Up to date</Badge> : <Badge tone="warn">Behind</Badge>,
  },
  {
    header: 'Agent',
    cell: ({ host }) =>
      host ? (
        <Link href={`/hosts/${host.id}`}>
          <AgentState {...host} />
        </Link>
      ) : (
        <span className="text-faint">None, so guests can send router advertisements</span>
      ),
  },
  { header: 'Ports', align: 'right', cell: ({ interfaces }) => interfaces },
];

const NO_CHASSIS = {
  connected: 'None has registered, so OVN enforces nothing.',
  unreachable: "OVN's southbound database cannot be reached.",
  not_configured: 'The server was started without --ovn-sb.',
};

function AgentState(host: HostWithAgent): ReactNode {
  const [warnings, shut] = [warningsOf(host).length, host.agent.report?.shutTaps.length ?? 0];
  return (
    <span className="flex flex-wrap gap-1">
      <AgentBadge agent={host.agent} />
      {warnings > 0 && <Badge tone="warn">{counted(warnings, 'warning')}</Badge>}
      {shut > 0 && <Badge>{counted(shut, 'shut TAP')}</Badge>}
    </span>
  );
}

export default async function HostsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const query = parseTableQuery(params, ['name']);
  const runtime = currentRuntime();
  const all = await withAgents(runtime, await loadPage(listHosts));
  const hosts = all.filter(({ name }) => name.toLowerCase().includes(query.q.toLowerCase()));
  const page = await loadTablePage(query, hosts.length, async ({ skip, take }) =>
    hosts.slice(skip, skip + take),
  );
  const chassis = runtime.enforcement.chassis().map((each) => ({
    ...each,
    id: each.name,
    host: all.find(({ agent }) => agent.chassis?.is_served && agent.chassis.name === each.name),
  }));
  const machines = await listMachines(runtime, await requireActor());
  const machine = machines.find(({ name }) => name === params.item);
  const switches = machines.filter((each) => each.rack_switch).map(({ name }) => name);
  const add = (
    <PanelButton panel="new" variant="primary">
      <Plus />
      New host
    </PanelButton>
  );
  const empty = (
    <EmptyState title="No agents" icon={<Server />}>
      Nothing on a plain Open vSwitch bridge is filtered from here.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Hosts" description="The machines that enforce the rules." actions={add} />
      <div className="space-y-5">
        <Card title="Open vSwitch hosts" flush>
          <CardTable
            label="Hosts"
            columns={HOST_COLUMNS}
            page={page}
            filterHint="Filter by name"
            empty={empty}
          />
        </Card>
        <Card title="OVN chassis" flush>
          {chassis.length > 0 ? (
            <Table
              label="Chassis"
              columns={CHASSIS_COLUMNS}
              rows={chassis.toSorted((a, b) => a.name.localeCompare(b.name))}
            />
          ) : (
            <EmptyState title="No chassis">
              {NO_CHASSIS[runtime.enforcement.health().southbound]}
            </EmptyState>
          )}
        </Card>
        <DepartedChassisCard chassis={runtime.enforcement.departedChassis()} />
        <DriversCard
          machines={machines}
          order={runtime.settings.driverOrder ?? DEFAULT_DRIVER_ORDER}
        />
      </div>
      {params.panel === 'new' && <NewHostPanel />}
      {params.panel === 'wiring' && machine && (
        <WiringPanel machine={machine} switches={switches} />
      )}
      {params.panel === 'switch' && machine && <RackSwitchPanel machine={machine} />}
      {!params.panel && <RefreshOnChange />}
    </>
  );
}

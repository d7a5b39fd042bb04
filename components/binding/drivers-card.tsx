import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import type { Machine } from '@/lib/views/machines';

import { BudgetMeter } from './budget-meter';

function Drivers({ drivers }: Machine): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {drivers.map(({ driver, alive, physnets }) => (
        <Badge key={driver} mono tone={alive ? 'ok' : 'warn'}>
          {driver}
          {physnets.length > 0 && ` on ${physnets.join(', ')}`}
          {!alive && ' (not alive)'}
        </Badge>
      ))}
    </span>
  );
}

function Rack({ rack_switch, wiring }: Machine): ReactNode {
  if (rack_switch) return <BudgetMeter {...rack_switch} />;
  return (
    wiring.rack_switch && (
      <span className="text-muted">
        Cabled to {wiring.rack_switch}, {wiring.vepa ? 'with' : 'without'} VEPA
      </span>
    )
  );
}

const COLUMNS: Column<Machine & { id: string }>[] = [
  {
    header: 'Name',
    cell: (machine) => (
      <>
        <span className="font-medium">{machine.name}</span>
        <div className="space-y-1 py-1 sm:hidden">
          <Drivers {...machine} />
          <Rack {...machine} />
        </div>
      </>
    ),
  },
  { header: 'Drivers', hideBelow: 'sm', cell: Drivers },
  { header: 'Rack', hideBelow: 'sm', cell: Rack },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ name, host_id, rack_switch }) => {
      const link = (panel: string, label: string): ReactNode => (
        <ButtonLink
          variant="ghost"
          size="sm"
          href={`/hosts?${new URLSearchParams({ panel, item: name })}`}
        >
          {label} <span className="sr-only">of {name}</span>
        </ButtonLink>
      );
      return (
        <span className="inline-flex flex-wrap justify-end">
          {host_id && link('switch', rack_switch ? 'Budget' : 'Make a switch')}
          {!rack_switch && link('wiring', 'Wiring')}
        </span>
      );
    },
  },
];

interface DriversCardProps {
  machines: readonly Machine[];
  order: readonly string[];
}

export function DriversCard({ machines, order }: DriversCardProps): ReactNode {
  const rows = machines.map((machine) => ({ ...machine, id: machine.name }));
  return (
    <Card title="Drivers" description={`Asked in this order: ${order.join(', ')}`} flush>
      {rows.length > 0 ? (
        <Table label="Drivers" columns={COLUMNS} rows={rows} />
      ) : (
        <EmptyState title="No machines">An interface that names a host gets no port.</EmptyState>
      )}
    </Card>
  );
}

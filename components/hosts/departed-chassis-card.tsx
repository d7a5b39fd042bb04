import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import type { DepartedChassis } from '@/lib/model/chassis';
import { retireChassisAction } from '@/lib/panel/actions/hosts';

const COLUMNS: Column<DepartedChassis & { id: string }>[] = [
  { header: 'Name', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
  {
    header: 'Ports last seen there',
    align: 'right',
    cell: ({ interfaces, mayHoldAny }) => (mayHoldAny ? `${interfaces} or more` : interfaces),
  },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ name }) => (
      <ConfirmAction
        button={{ size: 'sm', 'aria-label': `Retire ${name}` }}
        title={`Retire ${name}?`}
        description="Do this only if it runs no guest: one that still runs there keeps its old rules, while the new ones read enforced."
        confirmLabel="Retire"
        action={retireChassisAction.bind(null, name)}
        success="Chassis retired"
      >
        Retire
      </ConfirmAction>
    ),
  },
];

export function DepartedChassisCard({ chassis }: { chassis: DepartedChassis[] }): ReactNode {
  if (chassis.length === 0) return null;
  return (
    <Card
      title="Chassis that have left OVN"
      description="Their guests keep the rules that they had, and statuses wait for them. Start ovn-controller there, or retire the chassis."
      flush
    >
      <Table
        label="Chassis that have left OVN"
        columns={COLUMNS}
        rows={chassis.map((each) => ({ ...each, id: each.name }))}
      />
    </Card>
  );
}

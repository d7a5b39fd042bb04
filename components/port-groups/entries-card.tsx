'use client';

import { Hash, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { ConfirmActionDialog } from '@/components/form/confirm-action';
import { PortList } from '@/components/ports/port-list';
import { Button, PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import { counted, nameOf } from '@/components/ui/text';
import { entriesTouching } from '@/lib/policy/port-entries';
import { countPorts, formatRange, type PortRange, portSet } from '@/lib/policy/port-set';
import { NAMED_SERVICES, serviceOn } from '@/lib/policy/service-names';
import type { PortGroupRow } from '@/lib/views/port-groups';

import { saveChange } from './save-change';
import { StillMatched } from './still-matched';

const SERVICES_SHOWN = 4;

export function EntriesCard({ group }: { group: PortGroupRow }): ReactNode {
  const { entries, entriesDenial: denial } = group;
  const [leaving, setLeaving] = useState<PortRange>();

  const columns: Column<{ id: string; entry: PortRange }>[] = [
    { header: 'Entry', className: 'w-36 font-mono whitespace-nowrap', cell: ({ id }) => id },
    {
      header: 'Ports',
      align: 'right',
      className: 'w-16 text-muted tabular-nums',
      cell: ({ entry }) => (entry.max - entry.min + 1).toLocaleString('en-US'),
    },
    {
      header: 'Notes',
      hideHeader: true,
      className: 'text-muted',
      cell: ({ entry }) => <Notes entry={entry} entries={entries} />,
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'right',
      cell: ({ id, entry }) => (
        <Button
          variant="ghost"
          size="icon-sm"
          className="align-middle"
          aria-label={`Remove ${id}`}
          disabledReason={denial}
          onClick={() => setLeaving(entry)}
        >
          <X />
        </Button>
      ),
    },
  ];

  const actions = (
    <>
      <PanelButton
        panel="remove"
        size="sm"
        disabledReason={denial ?? (entries.length === 0 ? 'The group has no ports.' : undefined)}
      >
        Remove ports
      </PanelButton>
      <PanelButton panel="add" size="sm" variant="primary" disabledReason={denial}>
        <Plus /> Add ports
      </PanelButton>
    </>
  );

  return (
    <Card
      title="Ports"
      description={counted(countPorts(portSet(entries)), 'port')}
      actions={actions}
      flush
    >
      {entries.length === 0 ? (
        <EmptyState icon={<Hash />} title="Matches nothing">
          A rule that uses an empty group admits no traffic. It is never read as all ports.
        </EmptyState>
      ) : (
        <Table
          label="Entries"
          columns={columns}
          rows={entries.map((entry) => ({ id: formatRange(entry), entry }))}
        />
      )}
      {leaving && (
        <RemoveEntryDialog group={group} entry={leaving} onClose={() => setLeaving(undefined)} />
      )}
    </Card>
  );
}

function Notes({ entry, entries }: { entry: PortRange; entries: readonly PortRange[] }): ReactNode {
  const ports = NAMED_SERVICES.map(({ port }) => port).filter(
    (port) => entry.min <= port && port <= entry.max,
  );
  const services = [...new Set(ports)].map((port) => serviceOn(port)?.name);
  const others = entriesTouching(entries, [entry]).filter((other) => other !== entry);
  return (
    <span className="flex flex-wrap gap-x-3">
      {services.length > 0 && (
        <span>
          {entry.min < entry.max && 'includes '}
          {services.slice(0, SERVICES_SHOWN).join(', ')}
          {services.length > SERVICES_SHOWN && ' and more'}
        </span>
      )}
      {others.length > 0 && (
        <span className="text-warn">
          overlaps <PortList ranges={others} limit={3} />
        </span>
      )}
    </span>
  );
}

function RemoveEntryDialog({
  group,
  entry,
  onClose,
}: {
  group: PortGroupRow;
  entry: PortRange;
  onClose: () => void;
}): ReactNode {
  const change = { remove: [entry], add: [] };
  return (
    <ConfirmActionDialog
      title={`Remove ${formatRange(entry)} from ${nameOf(group)}?`}
      details={<StillMatched group={group} change={change} unwanted={portSet([entry])} />}
      confirmLabel="Remove"
      action={(context) =>
        saveChange({ id: group.id, revision: group.revision_number }, change, context)
      }
      previewed
      success={`Removed ${formatRange(entry)}`}
      onClose={onClose}
    />
  );
}

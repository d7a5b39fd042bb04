import type { ReactNode } from 'react';

import { Badge, type Tone } from '@/components/ui/badge';
import type { ForeignAcl, PortCondition, ShownPort } from '@/lib/model/schemas/adoption';

const CONDITIONS: Record<PortCondition, { label: string; tone: Tone }> = {
  intact: { label: 'As accepted', tone: 'neutral' },
  recreated: { label: 'Made again', tone: 'warn' },
  changed: { label: 'Changed', tone: 'danger' },
  missing: { label: 'Disappeared', tone: 'danger' },
  unknown: { label: 'Out of sight', tone: 'warn' },
};

export const ADOPTED_HREF = '/adoption?tab=adopted';

export function ConditionBadge({ condition }: { condition: PortCondition }): ReactNode {
  const { label, tone } = CONDITIONS[condition];
  return <Badge tone={tone}>{label}</Badge>;
}

export function placeOf({ switch: name, host }: Pick<ShownPort, 'switch' | 'host'>): string {
  return host ? `${name} on ${host}` : name;
}

/** A MAC and its addresses on each line. */
export function Entries({ entries }: { entries: readonly string[] }): ReactNode {
  if (entries.length === 0) return <span className="text-faint">None</span>;
  return entries.map((entry) => (
    <span key={entry} className="block font-mono wrap-anywhere">
      {entry}
    </span>
  ));
}

export function pinEntries(pin: NonNullable<ShownPort['pin']>): string[] {
  return [
    [pin.mac_address, ...pin.ip_addresses].join(' '),
    ...pin.address_pairs.map((pair) => `${pair.mac_address} ${pair.ip_address}`),
  ];
}

export function ForeignAcls({ acls }: { acls: readonly ForeignAcl[] }): ReactNode {
  return (
    <ul aria-label="Foreign ACLs" className="space-y-2.5">
      {acls.map((acl) => (
        <li key={acl.id} className="space-y-1">
          <p className="font-mono wrap-anywhere">
            {acl.direction} {acl.priority} ({acl.match}) {acl.action}
          </p>
          <p className="flex flex-wrap items-center gap-1.5 text-xs wrap-anywhere text-faint">
            {acl.overrides_ours && <Badge tone="danger">Could overrule ours</Badge>}
            {acl.overridden_by_ours && <Badge tone="warn">Ours could overrule it</Badge>}
            {acl.port_group === null ? 'On the switch' : `In Port_Group ${acl.port_group}`}
          </p>
        </li>
      ))}
    </ul>
  );
}

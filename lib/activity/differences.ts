import type { Snapshot } from '@/lib/model/changed-fields';
import { formatEntry } from '@/lib/model/schemas/port-group-entries';
import type { PortEntry } from '@/lib/model/schemas/port-groups';
import { listBriefly } from '@/lib/model/validate';
import type { Names } from '@/lib/policy/describe-rule';

import { isReference } from './names';
import type { FieldChange } from './schema';

const LABELS: Record<string, string> = {
  admin_state_up: 'enabled',
  dhcp_ra_guard: 'DHCP and router guard',
  expires_at: 'expires',
  port_security_enabled: 'port security',
  enforcement_mode: 'enforcement mode',
  target_tenant: 'shared with',
};

/** Of a list, it gives only the items that left and those that came. */
export function describeField(
  field: string,
  states: { before?: Snapshot; after?: Snapshot },
  names: Names,
): FieldChange {
  const [was, is] = [states.before, states.after].map((state) =>
    [state?.[field] ?? []].flat().filter((item) => item !== ''),
  ) as [unknown[], unknown[]];
  const onlyIn = (items: unknown[], others: unknown[]): string | null => {
    const common = new Set(others.map((item) => formatItem(field, item)));
    const own = items.filter((item) => !common.has(formatItem(field, item)));
    return listBriefly(own.map((item) => formatItem(field, item, names))) || null;
  };
  return { field: labelOf(field), before: onlyIn(was, is), after: onlyIn(is, was) };
}

export function labelOf(field: string): string {
  return LABELS[field] ?? field.replace(/_id$/, '').replaceAll(/[_:]/g, ' ');
}

function formatItem(field: string, item: unknown, names?: Names): string {
  if (typeof item === 'boolean') return item ? 'yes' : 'no';
  if (typeof item !== 'object' || item === null) {
    return (isReference(field) && names?.get(String(item))) || String(item);
  }
  if (field === 'ports') return formatEntry(item as PortEntry);
  if (field === 'fixed_ips') return String((item as Snapshot).ip_address);
  const parts = Object.entries(item).sort(([a], [b]) => a.localeCompare(b));
  return parts.map(([key, value]) => `${labelOf(key)} ${formatItem(key, value, names)}`).join(' ');
}

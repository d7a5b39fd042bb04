import { formatRange, type PortRange } from '@/lib/policy/port-set';

import type { PortEntry } from './port-groups';

export function toRange({ port_range_min: min, port_range_max: max }: PortEntry): PortRange {
  return { min, max };
}

export function toEntry({ min, max }: PortRange): PortEntry {
  return { port_range_min: min, port_range_max: max };
}

export function formatEntry(entry: PortEntry): string {
  return formatRange(toRange(entry));
}

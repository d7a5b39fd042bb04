import { nameOf } from '@/components/ui/text';
import type { Cell } from '@/lib/services/views/reachability';
import type { Named } from '@/lib/services/views/running';

export function partyName(party: Named): string {
  return party.otherProjectName ? `${party.otherProjectName}/${nameOf(party)}` : nameOf(party);
}

export function cellText(cell: Cell | null): string {
  if (!cell) return 'no two interfaces';
  const parts = [cell.all?.text, cell.some && `for some, ${cell.some.text}`].filter(Boolean);
  return parts.join('; ') || 'closed';
}

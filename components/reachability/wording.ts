import { nameOf } from '@/components/ui/text';
import type { Named } from '@/lib/analysis/running';
import type { Cell } from '@/lib/views/reachability';

export function partyName(party: Named): string {
  return party.otherProjectName ? `${party.otherProjectName}/${nameOf(party)}` : nameOf(party);
}

const LONGEST_TEXT = 200;

/** A cell's panel has the whole text, which can run to thousands of ranges. */
export function brief(text: string): string {
  return text.length <= LONGEST_TEXT
    ? text
    : `${text.slice(0, text.lastIndexOf(' ', LONGEST_TEXT))} and more`;
}

export function cellText(cell: Cell | null): string {
  if (!cell) return 'no two interfaces';
  const parts = [
    cell.all && brief(cell.all.text),
    cell.some && `for some, ${brief(cell.some.text)}`,
  ].filter(Boolean);
  return parts.join('; ') || 'closed';
}

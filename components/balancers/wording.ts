import type { PortMode } from '@/lib/balancers/settings';
import type { PortUse } from '@/lib/resources/clusters/ports';

export const MODES: Record<PortMode, { label: string; hint: string }> = {
  range: { label: 'Range', hint: 'From the lowest port in use to the highest, gaps included.' },
  exact: { label: 'Exact', hint: 'Only the ports in use, through a managed port group.' },
  fixed: { label: 'Fixed', hint: 'The ranges below. A target outside them is refused.' },
  unrestricted: {
    label: 'Unrestricted',
    hint: 'Every port, as with --disable-restricted-sg-rules.',
  },
};

export function neededAgainstOpen({ needed, open }: PortUse): string {
  return `${needed.toLocaleString('en-US')} needed, ${open.toLocaleString('en-US')} open`;
}

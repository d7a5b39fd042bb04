import type { ReactNode } from 'react';

import { type Look, paint, SIGNS } from './paint';
import { EXPOSURE_NAMES } from './wording';

export const LEGEND: readonly (Look & { label: string })[] = [
  { kind: 'own', exposure: 'public', label: EXPOSURE_NAMES.public },
  { kind: 'own', exposure: 'private', label: EXPOSURE_NAMES.private },
  { kind: 'own', exposure: 'group', label: EXPOSURE_NAMES.group },
  { kind: 'inherited', exposure: 'public', label: 'Inherited' },
];

const SUMMARY = {
  kind: 'own',
  exposure: 'private',
  isSummary: true,
  label: 'Several ranges',
} as const;

export function Swatch(look: Look): ReactNode {
  return (
    <span
      aria-hidden
      style={paint(look)}
      className="inline-grid size-3 shrink-0 place-content-center rounded-[3px] text-[10px] font-bold"
    >
      {SIGNS[look.kind]}
    </span>
  );
}

export function Legend({ hasSummaries }: { hasSummaries: boolean }): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1">
      {[...LEGEND, ...(hasSummaries ? [SUMMARY] : [])].map(({ label, ...look }) => (
        <li key={label} className="flex items-center gap-1.5">
          <Swatch {...look} />
          {label}
        </li>
      ))}
    </ul>
  );
}

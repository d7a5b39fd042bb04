import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type Look, paint, SIGNS } from './paint';
import { EXPOSURE_NAMES } from './wording';

const LEGEND: readonly (Look & { label: string })[] = [
  { kind: 'own', exposure: 'public', label: EXPOSURE_NAMES.public },
  { kind: 'own', exposure: 'private', label: EXPOSURE_NAMES.private },
  { kind: 'own', exposure: 'group', label: EXPOSURE_NAMES.group },
  { kind: 'inherited', exposure: 'public', label: 'Inherited' },
];

const OVERRIDES: typeof LEGEND = [
  { kind: 'overridden', exposure: 'public', label: 'Overridden by an operator' },
  { kind: 'limited', exposure: 'public', label: 'Overridden for some addresses' },
];

/** The usual entries, and those for operator rules where the picture has their marks. */
export function legendFor(marks: readonly Look[]): typeof LEGEND {
  return [...LEGEND, ...OVERRIDES.filter(({ kind }) => marks.some((mark) => mark.kind === kind))];
}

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

export function UsedDot({ left }: { left?: string }): ReactNode {
  return (
    <span
      aria-hidden
      style={{ left }}
      className={clsx(
        'size-2 shrink-0 rounded-full bg-ink ring-2 ring-surface',
        left && 'pointer-events-none absolute -bottom-0.5 z-4 -ml-1',
      )}
    />
  );
}

export function Legend({
  marks = [],
  hasSummaries,
  hasUse,
}: {
  marks?: readonly Look[];
  hasSummaries: boolean;
  hasUse: boolean;
}): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1">
      {[...legendFor(marks), ...(hasSummaries ? [SUMMARY] : [])].map(({ label, ...look }) => (
        <li key={label} className="flex items-center gap-1.5">
          <Swatch {...look} />
          {label}
        </li>
      ))}
      {hasUse && (
        <li className="flex items-center gap-1.5">
          <UsedDot /> Used in 30 days
        </li>
      )}
    </ul>
  );
}

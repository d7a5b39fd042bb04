import type { CSSProperties } from 'react';

import type { Exposure } from '@/lib/policy/coverage/types';

import type { Mark } from './picture';

export type Look = Pick<Mark, 'kind' | 'exposure' | 'isSummary'>;

/** Solid, striped and dotted, so that exposure can be told without colour. */
const PATTERNS: Record<Exposure, string> = {
  public: 'currentColor',
  private: 'repeating-linear-gradient(135deg, currentColor 0 2px, transparent 2px 4px)',
  group: 'radial-gradient(circle, currentColor 1.2px, transparent 1.5px) center / 4px 4px',
};

const STRIKE = 'linear-gradient(currentColor 0 0) center / 100% 2px no-repeat';

export function colorName({ kind, exposure }: Look): 'opens' | 'closes' | `exposure-${Exposure}` {
  if (kind === 'overridden' || kind === 'limited') return 'closes';
  return kind === 'opens' || kind === 'closes' ? kind : `exposure-${exposure}`;
}

export function paint(look: Look): CSSProperties {
  const color = `var(--color-${colorName(look)})`;
  const tint = (percent: number): string =>
    `color-mix(in srgb, currentColor ${percent}%, var(--color-surface))`;
  // Upright bars with gaps between them, as the ranges inside it are.
  if (look.isSummary && look.kind !== 'overridden' && look.kind !== 'limited') {
    const bar = look.kind === 'own' ? 'currentColor' : tint(45);
    return {
      color,
      background: `repeating-linear-gradient(90deg, ${bar} 0 1px, transparent 1px 4px)`,
      border: '1px dotted',
    };
  }
  switch (look.kind) {
    case 'own':
      return {
        color,
        background: `${PATTERNS[look.exposure]} ${look.exposure === 'public' ? '' : tint(16)}`,
        border: '1px solid',
      };
    case 'inherited':
      return { color, background: tint(10), border: `1px dashed ${tint(65)}` };
    case 'overridden':
      return { color, background: `${STRIKE} var(--color-surface)`, border: '1px solid' };
    case 'limited':
      return { color, background: `linear-gradient(currentColor 0 0) bottom / 100% 3px no-repeat` };
    case 'opens':
      return { color, background: tint(18), border: '1.5px solid' };
    case 'closes':
      return { color, background: tint(8), border: '1.5px dashed' };
  }
}

export const SIGNS: Partial<Record<Mark['kind'], string>> = { opens: '+', closes: '−' };

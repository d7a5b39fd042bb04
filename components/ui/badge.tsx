import { clsx } from 'clsx';
import type { ReactNode } from 'react';

const TONES = {
  neutral: 'bg-hover text-muted',
  ok: 'bg-ok/10 text-ok',
  warn: 'bg-warn/10 text-warn',
  danger: 'bg-danger/10 text-danger',
  info: 'bg-info/10 text-info',
  public: 'bg-exposure-public/10 text-exposure-public',
  private: 'bg-exposure-private/10 text-exposure-private',
  group: 'bg-exposure-group/10 text-exposure-group',
};

export type Tone = keyof typeof TONES;

interface BadgeProps {
  tone?: Tone;
  mono?: boolean;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', mono = false, children }: BadgeProps): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex min-h-5 max-w-full items-center gap-1 rounded px-1.5 align-middle text-xs [&>svg]:size-3',
        mono ? 'font-mono font-normal' : 'font-medium whitespace-nowrap',
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}

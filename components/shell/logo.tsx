import type { ReactNode } from 'react';

export function Logo({ className = 'size-6' }: { className?: string }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 32 32" className={className}>
      <rect width="32" height="32" rx="7" className="fill-ink" />
      <path
        className="fill-canvas"
        d="M8 7h3v14l-1.5 6L8 21zM14.5 7h3v14L16 27l-1.5-6zM21 7h3v14l-1.5 6-1.5-6zM6 7h20v3H6zM6 14h20v3H6z"
      />
    </svg>
  );
}

export function Wordmark(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-[15px] font-semibold tracking-tight">
      <Logo />
      Portcullis
    </span>
  );
}

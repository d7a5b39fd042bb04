'use client';

import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

import { Link } from './link';
import { Tooltip } from './tooltip';
import { useHref } from './use-href';

const VARIANTS = {
  primary: 'border-transparent bg-ink text-surface not-aria-disabled:hover:bg-ink/85',
  secondary: 'border-line-strong bg-surface text-ink not-aria-disabled:hover:bg-hover',
  ghost:
    'border-transparent text-muted not-aria-disabled:hover:bg-hover not-aria-disabled:hover:text-ink',
  danger: 'border-transparent bg-danger text-surface not-aria-disabled:hover:bg-danger/90',
};

const SIZES = { md: 'h-8 px-3', sm: 'h-7 px-2 text-xs', icon: 'size-8', 'icon-sm': 'size-6' };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
  /** Why the user may not do this. The button stays visible and focusable, and says so. */
  disabledReason?: string;
}

export function buttonClasses({
  variant = 'secondary',
  size = 'md',
  className,
}: ButtonLook): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap',
    'aria-disabled:cursor-not-allowed aria-disabled:opacity-50',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

interface ButtonProps extends ButtonLook, Omit<ComponentProps<'button'>, 'disabled'> {
  pending?: boolean;
  /** Inert for a moment, while something else on the screen is loading. */
  waiting?: boolean;
}

export function Button({
  variant,
  size,
  className,
  disabledReason,
  pending = false,
  waiting = false,
  onClick,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const isInert = pending || waiting || Boolean(disabledReason);
  return (
    <Tooltip content={disabledReason}>
      <button
        type="button"
        {...rest}
        aria-disabled={isInert || undefined}
        className={buttonClasses({ variant, size, className })}
        onClick={isInert ? (event) => event.preventDefault() : onClick}
      >
        {pending && <LoaderCircle className="animate-spin" />}
        {children}
      </button>
    </Tooltip>
  );
}

interface LinkLook extends ButtonLook {
  'aria-label'?: string;
  children: ReactNode;
}

export function ButtonLink({
  href,
  scroll,
  ...look
}: LinkLook & { href: string; scroll?: boolean }): ReactNode {
  if (look.disabledReason) return <Button {...look} />;
  return (
    <Link
      href={href}
      scroll={scroll}
      aria-label={look['aria-label']}
      className={buttonClasses(look)}
    >
      {look.children}
    </Link>
  );
}

/** Opens a side panel, at `?panel=NAME&item=ID`, keeping the page's tab and filter. */
export function PanelButton({
  panel,
  item,
  ...look
}: LinkLook & { panel: string; item?: string }): ReactNode {
  const hrefWith = useHref();
  return <ButtonLink href={hrefWith({ panel, item })} scroll={false} {...look} />;
}

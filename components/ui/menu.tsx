'use client';

import { clsx } from 'clsx';
import { Check, Ellipsis } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

import { Button } from './button';
import { Link } from './link';

const ITEM =
  'flex min-h-7 cursor-pointer items-center gap-2 rounded px-2 py-1 outline-none data-highlighted:bg-hover';

interface MenuProps {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-dropdown-menu-content-available-height) max-w-72 min-w-52 overflow-y-auto p-1 outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** The "…" menu of a row or a page. */
export function ActionsMenu({
  label,
  children,
}: {
  label: string;
  children: ReactNode;
}): ReactNode {
  const trigger = (
    <Button variant="ghost" size="icon" aria-label={label}>
      <Ellipsis />
    </Button>
  );
  return <Menu trigger={trigger}>{children}</Menu>;
}

interface MenuItemProps {
  href?: string;
  onSelect?: () => void;
  danger?: boolean;
  disabledReason?: string;
  children: ReactNode;
}

export function MenuItem({
  href,
  onSelect,
  danger,
  disabledReason,
  children,
}: MenuItemProps): ReactNode {
  if (disabledReason) {
    return (
      <DropdownMenu.Item
        aria-disabled
        className="cursor-not-allowed rounded px-2 py-1 text-faint outline-none data-highlighted:bg-hover"
        onSelect={(event) => event.preventDefault()}
      >
        <span className="flex items-center gap-2">{children}</span>
        <span className="block text-xs">{disabledReason}</span>
      </DropdownMenu.Item>
    );
  }
  return (
    <DropdownMenu.Item
      asChild={href !== undefined}
      className={clsx(ITEM, danger && 'text-danger')}
      onSelect={onSelect}
    >
      {href === undefined ? children : <Link href={href}>{children}</Link>}
    </DropdownMenu.Item>
  );
}

interface MenuChoicesProps {
  label: string;
  value: string | undefined;
  options: readonly { value: string; label: string; icon?: ReactNode }[];
  onChange: (value: string) => void;
}

export function MenuChoices({ label, value, options, onChange }: MenuChoicesProps): ReactNode {
  return (
    <DropdownMenu.RadioGroup aria-label={label} value={value} onValueChange={onChange}>
      <DropdownMenu.Label className="px-2 py-1 text-xs text-faint">{label}</DropdownMenu.Label>
      {options.map((option) => (
        <DropdownMenu.RadioItem key={option.value} value={option.value} className={ITEM}>
          {option.icon}
          <span className="grow truncate">{option.label}</span>
          <DropdownMenu.ItemIndicator>
            <Check />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

'use client';

import { CircleUser, Ellipsis, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { type ReactNode, startTransition } from 'react';

import { useActor } from '@/components/session/actor';
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { signOutAction } from '@/lib/panel/actions/session';

const ROLE_NAMES = { admin: 'Operator', member: 'Member', reader: 'Reader' };

const THEMES = [
  { value: 'system', label: 'System', icon: <Monitor /> },
  { value: 'light', label: 'Light', icon: <Sun /> },
  { value: 'dark', label: 'Dark', icon: <Moon /> },
];

export function UserMenu(): ReactNode {
  const { userName, role } = useActor();
  const { theme, setTheme } = useTheme();
  const trigger = (
    <button
      type="button"
      className="flex h-11 w-full shrink-0 items-center gap-2.5 rounded-lg px-2 text-left hover:bg-hover"
    >
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full border bg-surface text-xs font-medium uppercase"
      >
        {[...userName][0]}
      </span>
      <span className="min-w-0 grow">
        <span className="sr-only">Signed in as </span>
        <span className="block truncate leading-4.5 font-medium">{userName}</span>{' '}
        <span className="block text-[11px] leading-3.5 text-faint">{ROLE_NAMES[role]}</span>
      </span>
      <Ellipsis className="text-faint" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoices label="Theme" value={theme} options={THEMES} onChange={setTheme} />
      <MenuSeparator />
      <MenuItem href="/account">
        <CircleUser /> Account
      </MenuItem>
      <MenuItem onSelect={() => startTransition(() => signOutAction())}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}

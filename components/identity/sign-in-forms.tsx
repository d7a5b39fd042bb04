'use client';

import { ArrowRight, KeyRound, LoaderCircle } from 'lucide-react';
import { type ReactNode, useActionState } from 'react';
import { useFormStatus } from 'react-dom';

import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import type { DemoAccount } from '@/lib/model/settings';
import {
  demoSignInAction,
  oidcSignInAction,
  passwordSignInAction,
} from '@/lib/panel/actions/sign-in';

/** Uncontrolled, so that it works before its script loads, and keeps what a browser filled in. */
export function PasswordForm({ isOnlyWay }: { isOnlyWay: boolean }): ReactNode {
  const [{ name, refusal }, submit, isPending] = useActionState(passwordSignInAction, { name: '' });
  return (
    <form action={submit} className="space-y-4">
      <Field label="User name">
        {(control) => (
          <input
            {...control}
            name="name"
            defaultValue={name}
            required
            autoFocus={isOnlyWay}
            autoComplete="username"
            autoCapitalize="off"
            spellCheck={false}
            className="h-9 control"
          />
        )}
      </Field>
      <Field label="Password">
        {(control) => (
          <input
            {...control}
            name="password"
            type="password"
            required
            autoComplete="current-password"
            className="h-9 control"
          />
        )}
      </Field>
      {refusal && !isPending && <Notice tone="danger">{refusal}</Notice>}
      <Button
        type="submit"
        variant={isOnlyWay ? 'primary' : 'secondary'}
        pending={isPending}
        className="h-9 w-full"
      >
        Sign in
      </Button>
    </form>
  );
}

export function OidcButton({ label }: { label: string }): ReactNode {
  return (
    <form action={oidcSignInAction}>
      <Button type="submit" variant="primary" className="h-9 w-full">
        <KeyRound />
        Continue with {label}
      </Button>
    </form>
  );
}

export function DemoAccounts({ accounts }: { accounts: readonly DemoAccount[] }): ReactNode {
  return (
    <ul
      aria-label="Sample accounts"
      className="divide-y overflow-hidden rounded-lg border border-line-strong"
    >
      {accounts.map((account) => (
        <li key={account.userName}>
          <form action={demoSignInAction.bind(null, account.userName)}>
            <DemoButton {...account} />
          </form>
        </li>
      ))}
    </ul>
  );
}

function DemoButton({ title, summary }: DemoAccount): ReactNode {
  const { pending } = useFormStatus();
  return (
    <button
      type="submit"
      disabled={pending}
      className="group flex w-full items-center gap-3 px-3.5 py-2.5 text-left -outline-offset-2 hover:bg-sunken"
    >
      <span className="min-w-0 grow">
        <span className="block font-medium">{title}</span>{' '}
        <span className="block text-xs text-faint">{summary}</span>
      </span>
      {pending ? (
        <LoaderCircle className="animate-spin" />
      ) : (
        <ArrowRight className="text-faint transition-transform group-hover:translate-x-0.5 group-hover:text-ink" />
      )}
    </button>
  );
}

import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';

import { SignInArt } from '@/components/identity/sign-in-art';
import { DemoAccounts, OidcButton, PasswordForm } from '@/components/identity/sign-in-forms';
import { Wordmark } from '@/components/shell/logo';
import { Notice } from '@/components/ui/notice';
import { firstParam } from '@/lib/model/table-query';
import type { ListPageProps } from '@/lib/panel/load-page';
import { returnPath } from '@/lib/panel/return-path';
import { currentSession } from '@/lib/panel/session';
import { refusalText } from '@/lib/panel/sign-in-refusals';
import { currentRuntime } from '@/lib/runtime';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  if (await currentSession()) redirect(await returnPath());
  const { demo, oidc } = currentRuntime().settings;
  const params = await searchParams;
  const code = firstParam(params, 'code') ?? firstParam(params, 'error');
  const hasShortcut = Boolean(demo ?? oidc);

  return (
    <div className="grid min-h-dvh bg-surface lg:grid-cols-[minmax(28rem,5fr)_7fr]">
      <main className="flex flex-col p-6 sm:p-8">
        <Wordmark />
        <div className="m-auto w-full max-w-96 space-y-5 py-10">
          <header>
            <h1 className="text-2xl font-semibold tracking-tight">Sign in</h1>
            <p className="mt-1 text-muted">
              {demo
                ? 'This is a demo. Choose a role to look around.'
                : 'Security groups for OVN and Open vSwitch.'}
            </p>
          </header>
          {code && <Notice tone="danger">{refusalText(code)}</Notice>}
          {demo && <DemoAccounts accounts={demo.accounts} />}
          {oidc && <OidcButton label={oidc.label} />}
          {hasShortcut && (
            <p className="flex items-center gap-3 text-xs text-faint before:grow before:border-t after:grow after:border-t">
              or use a password
            </p>
          )}
          <PasswordForm isOnlyWay={!hasShortcut} />
        </div>
        <p className="text-xs text-faint">
          Locked out? Run <code className="font-mono">portcullis reset-admin-password</code> on the
          server.
        </p>
      </main>
      <SignInArt />
    </div>
  );
}

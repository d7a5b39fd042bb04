'use server';

import { AuthError } from 'next-auth';
import { redirect } from 'next/navigation';

import { signIn } from '../auth';
import { oidcParams } from '../auth-config';
import { returnPath } from '../return-path';
import { refusalText } from '../sign-in-refusals';

export interface SignInState {
  name: string;
  refusal?: string;
}

export async function passwordSignInAction(
  _previous: SignInState,
  form: FormData,
): Promise<SignInState> {
  const name = String(form.get('name') ?? '');
  const password = String(form.get('password') ?? '');
  return { name, refusal: refusalText(await tryProvider('password', { name, password })) };
}

export async function demoSignInAction(name: string): Promise<void> {
  await showRefusal(await tryProvider('demo', { name }));
}

export async function oidcSignInAction(): Promise<void> {
  await showRefusal(await tryProvider('oidc', {}, await oidcParams()));
}

async function showRefusal(code: string): Promise<never> {
  redirect(`/sign-in?${new URLSearchParams({ code, next: await returnPath() })}`);
}

/** Success leaves by a redirect, so this returns only the code of a refusal. */
async function tryProvider(
  provider: string,
  fields: Record<string, string>,
  authorizationParams?: Record<string, string>,
): Promise<string> {
  try {
    return await signIn(
      provider,
      { ...fields, redirectTo: await returnPath() },
      authorizationParams,
    );
  } catch (error) {
    if (!(error instanceof AuthError)) throw error;
    return 'code' in error ? String(error.code) : error.type;
  }
}

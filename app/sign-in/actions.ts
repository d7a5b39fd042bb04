'use server';

import { AuthError } from 'next-auth';
import { redirect } from 'next/navigation';

import { signIn } from '@/app/_lib/auth';

import { refusalText } from './refusals';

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
  redirect(`/sign-in?code=${await tryProvider('demo', { name })}`);
}

export async function oidcSignInAction(): Promise<void> {
  redirect(`/sign-in?code=${await tryProvider('oidc', {})}`);
}

/** Success leaves by a redirect, so this returns only the code of a refusal. */
async function tryProvider(provider: string, fields: Record<string, string>): Promise<string> {
  try {
    return await signIn(provider, { ...fields, redirectTo: '/' });
  } catch (error) {
    if (!(error instanceof AuthError)) throw error;
    return 'code' in error ? String(error.code) : error.type;
  }
}

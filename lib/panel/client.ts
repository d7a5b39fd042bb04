import { headers } from 'next/headers';

import type { Browser } from '@/lib/identity/sessions';

/** The launcher overwrites the headers read here, so a client cannot choose its own address. */
export async function currentBrowser(): Promise<Browser> {
  const sent = await headers();
  return {
    address: sent.get('x-portcullis-client-address') ?? 'unknown',
    userAgent: sent.get('user-agent') ?? '',
  };
}

/** The server's address as the browser knows it. */
export async function currentOrigin(): Promise<string> {
  const sent = await headers();
  return `${sent.get('x-forwarded-proto')}://${sent.get('x-forwarded-host')}`;
}

/** The address in the browser's bar, without what Next adds to it. */
export async function currentUrl(): Promise<URL> {
  const url = new URL((await currentOrigin()) + (await headers()).get('x-portcullis-url'));
  if (url.searchParams.has('_rsc')) url.searchParams.delete('_rsc');
  return url;
}

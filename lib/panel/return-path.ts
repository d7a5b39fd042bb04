import { currentUrl } from './client';

/** The sign-in page, which will come back to the page that was asked for. */
export async function signInHref(): Promise<string> {
  const { pathname, search } = await currentUrl();
  const next = pathname + search;
  return next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
}

/** Where the sign-in page leads. It is always a path on this server. */
export async function returnPath(): Promise<string> {
  const here = await currentUrl();
  const next = here.searchParams.get('next') ?? '';
  const { pathname, search } = new URL(URL.canParse(next, here) ? next : '/', here);
  // A browser would read `//host` as another site.
  return next && /^\/\w/.test(pathname) ? pathname + search : '/';
}

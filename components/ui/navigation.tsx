'use client';

// Next's navigation, kept within the page's project: write `/networks`, and the project is added.
import NextForm from 'next/form';
import { usePathname as useNextPathname, useRouter as useNextRouter } from 'next/navigation';
import { type ComponentProps, type ReactNode, use, useMemo } from 'react';

import { LinkScopeContext } from './link-scope';

type Router = Pick<ReturnType<typeof useNextRouter>, 'push' | 'replace' | 'refresh'>;

export function useRouter(): Router {
  const router = useNextRouter();
  const scope = use(LinkScopeContext);
  return useMemo(
    () => ({
      push: (href, options) => router.push(scope.enter(href), options),
      replace: (href, options) => router.replace(scope.enter(href), options),
      refresh: router.refresh,
    }),
    [router, scope],
  );
}

export function usePathname(): string {
  return use(LinkScopeContext).leave(useNextPathname());
}

/** A form that opens a page with its fields as the query. */
export function Form({
  action,
  ...props
}: ComponentProps<typeof NextForm> & { action: string }): ReactNode {
  return <NextForm action={use(LinkScopeContext).enter(action)} {...props} />;
}

'use client';

import NextLink from 'next/link';
import { type ComponentProps, type ReactNode, use } from 'react';

import { LinkScopeContext } from './link-scope';

/** A link within the page's project: write `/networks`, and the project is added. */
export function Link({
  href,
  ...props
}: ComponentProps<typeof NextLink> & { href: string }): ReactNode {
  const target = use(LinkScopeContext).enter(href);
  // Every page is rendered on demand, so prefetching would cost a request a link and gain nothing.
  return <NextLink prefetch={false} href={target} {...props} />;
}

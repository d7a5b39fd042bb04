'use client';

import NextLink from 'next/link';
import { type ComponentProps, type ReactNode, use } from 'react';

import { ActorContext } from '@/components/shell/actor';
import { inProject } from '@/lib/auth/project-url';

/** A link within the page's project: write `/networks`, and the project is added. */
export function Link({
  href,
  ...props
}: ComponentProps<typeof NextLink> & { href: string }): ReactNode {
  // There is none on the page that says that a project cannot be entered.
  const actor = use(ActorContext);
  const target = actor ? inProject(actor.projectId, href) : href;
  // Every page is rendered on demand, so prefetching would cost a request a link and gain nothing.
  return <NextLink prefetch={false} href={target} {...props} />;
}

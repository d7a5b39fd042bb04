import { notFound, redirect } from 'next/navigation';

import { destinationOf } from '@/components/links/destinations';
import { inProject } from '@/lib/auth/project-url';
import { currentUrl } from '@/lib/panel/client';
import { requireSession } from '@/lib/panel/session';
import { currentRuntime } from '@/lib/runtime';
import { projectForLink } from '@/lib/views/link-project';

/** Sends a link that names no project, such as `/` or `/networks/ID`, on to one that does. */
export default async function LinkWithoutProject(): Promise<never> {
  const { pathname, search } = await currentUrl();
  if (!destinationOf(pathname)) notFound();
  const href = pathname + search;
  const session = await requireSession();
  const projectId = await projectForLink(currentRuntime().db, session, href);
  redirect(inProject(projectId ?? session.startProjectId, href));
}

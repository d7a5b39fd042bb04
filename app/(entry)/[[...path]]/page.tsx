import { notFound, redirect } from 'next/navigation';

import { currentUrl } from '@/app/_lib/client';
import { requireSession } from '@/app/_lib/session';
import { destinationOf } from '@/components/shell/destinations';
import { inProject } from '@/lib/auth/project-url';
import { currentRuntime } from '@/lib/runtime';
import { projectForLink } from '@/lib/services/views/link-project';

/** Sends a link that names no project, such as `/` or `/networks/ID`, on to one that does. */
export default async function LinkWithoutProject(): Promise<never> {
  const { pathname, search } = await currentUrl();
  if (!destinationOf(pathname)) notFound();
  const href = pathname + search;
  const session = await requireSession();
  const projectId = await projectForLink(currentRuntime().db, session, href);
  redirect(inProject(projectId ?? session.startProjectId, href));
}

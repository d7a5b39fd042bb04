import { notFound, redirect } from 'next/navigation';

import { currentUrl } from '@/app/_lib/client';
import { requireSession } from '@/app/_lib/session';
import { destinationOf } from '@/components/shell/destinations';
import { inProject } from '@/lib/auth/project-url';
import { currentRuntime } from '@/lib/runtime';
import { projectForLink } from '@/lib/services/views/link-project';

const FIRST_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/** Sends a link that names no project, such as `/` or `/networks/ID`, on to one that does. */
export default async function LinkWithoutProject(): Promise<never> {
  const { pathname, search } = await currentUrl();
  if (!destinationOf(pathname)) notFound();
  const href = pathname + search;
  const objectId = FIRST_ID.exec(href.toLowerCase())?.[0];
  const session = await requireSession();
  redirect(inProject(await projectForLink(currentRuntime().db, session, objectId), href));
}

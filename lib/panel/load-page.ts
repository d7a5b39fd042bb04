import { notFound, redirect } from 'next/navigation';

import { inProject } from '@/lib/auth/project-url';
import type { Status } from '@/lib/backends/types';
import type { Read } from '@/lib/model/context';
import type { ReadResult } from '@/lib/model/deferred';
import { isServiceError } from '@/lib/model/errors';
import type { Subject } from '@/lib/model/subject';
import type { SearchParams } from '@/lib/model/table-query';
import { uuid } from '@/lib/model/validate';
import { currentRuntime } from '@/lib/runtime';

import { requireActor, requireOwnersProject } from './session';

export interface ListPageProps {
  searchParams: Promise<SearchParams>;
}

export interface ObjectPageProps extends ListPageProps {
  params: Promise<{ id: string }>;
}

/** Reads as the signed-in user. What they may not see is, to them, a page that does not exist. */
export async function loadPage<T>(work: (read: Read) => Promise<ReadResult<T>>): Promise<T> {
  const actor = await requireActor();
  try {
    return await currentRuntime().read(actor, work);
  } catch (error) {
    if (isServiceError(error) && (error.status === 404 || error.status === 403)) notFound();
    throw error;
  }
}

/** Leads on to another page of the same project, such as `/networks`. */
export async function redirectInProject(href: string): Promise<never> {
  redirect(inProject((await requireActor()).projectId, href));
}

export async function idOfPage({ params }: Pick<ObjectPageProps, 'params'>): Promise<string> {
  const id = uuid.safeParse((await params).id).data ?? notFound();
  await requireOwnersProject(id);
  return id;
}

/** Checks no permission: pass only objects that `loadPage` gave. */
export async function withStatuses<Row extends { id: string }>(
  kind: Subject['kind'],
  rows: readonly Row[],
): Promise<(Row & { status: Status | undefined })[]> {
  const statuses = await currentRuntime().enforcement.statuses(
    rows.map(({ id }) => ({ kind, id })),
  );
  return rows.map((row, index) => ({ ...row, status: statuses[index] }));
}

/** Checks no permission: pass only an object that `loadPage` gave. */
export async function statusOf(subject: Subject): Promise<Status | undefined> {
  const [status] = await currentRuntime().enforcement.statuses([subject]);
  return status;
}

import { PROJECT_PARAM, type ShownProjectId } from '@/lib/auth/project-url';

/** The address of an API call that the session's cookie makes in the given project. */
export function apiUrl(
  projectId: ShownProjectId,
  path: string,
  query: Record<string, string> | string[][] = {},
): string {
  const params = new URLSearchParams(query);
  params.set(PROJECT_PARAM, projectId);
  // eslint-disable-next-line no-restricted-syntax
  return `/api/v1${path}?${params}`;
}

/** The query parameter in which a page tells the API its project. A token has its own. */
export const PROJECT_PARAM = 'in_project';

declare const shown: unique symbol;

/** The id of the project that a page shows. No other string will do where a request names one. */
export type ShownProjectId = string & { readonly [shown]: true };

const PROJECT_PREFIX = /^\/projects\/[^/?#]+/;

/** Puts a page such as `/networks` under a project, unless it is relative or already under one. */
export function inProject(projectId: string, href: string): string {
  if (!href.startsWith('/') || PROJECT_PREFIX.test(href)) return href;
  return `/projects/${encodeURIComponent(projectId)}${href.replace(/^\/(?=$|[?#])/, '')}`;
}

export function withoutProject(pathname: string): string {
  return pathname.replace(PROJECT_PREFIX, '') || '/';
}

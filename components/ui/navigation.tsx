'use client';

// Next's navigation, kept within the page's project: write `/networks`, and the project is added.
import NextForm from 'next/form';
import { usePathname as useNextPathname, useRouter as useNextRouter } from 'next/navigation';
import { type ComponentProps, type ReactNode, useMemo } from 'react';

import { useProjectId } from '@/components/shell/actor';
import { inProject, withoutProject } from '@/lib/auth/project-url';

type Router = Pick<ReturnType<typeof useNextRouter>, 'push' | 'replace' | 'refresh'>;

export function useRouter(): Router {
  const router = useNextRouter();
  const projectId = useProjectId();
  return useMemo(
    () => ({
      push: (href, options) => router.push(inProject(projectId, href), options),
      replace: (href, options) => router.replace(inProject(projectId, href), options),
      refresh: router.refresh,
    }),
    [router, projectId],
  );
}

export function usePathname(): string {
  return withoutProject(useNextPathname());
}

/** A form that opens a page with its fields as the query. */
export function Form({
  action,
  ...props
}: ComponentProps<typeof NextForm> & { action: string }): ReactNode {
  return <NextForm action={inProject(useProjectId(), action)} {...props} />;
}

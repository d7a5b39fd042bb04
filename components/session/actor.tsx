'use client';

import { createContext, type ReactNode, use, useMemo } from 'react';

import { type LinkScope, LinkScopeContext } from '@/components/ui/link-scope';
import type { Actor } from '@/lib/auth/permissions';
import { inProject, type ShownProjectId, withoutProject } from '@/lib/auth/project-url';
import type { ActionContext } from '@/lib/panel/result';

const ActorContext = createContext<Actor | undefined>(undefined);

export function ActorProvider({
  actor,
  children,
}: {
  actor: Actor;
  children: ReactNode;
}): ReactNode {
  const { projectId } = actor;
  const scope = useMemo(
    (): LinkScope => ({ enter: (href) => inProject(projectId, href), leave: withoutProject }),
    [projectId],
  );
  return (
    <ActorContext value={actor}>
      <LinkScopeContext value={scope}>{children}</LinkScopeContext>
    </ActorContext>
  );
}

/** The user and project that the sidebar shows. For display only: the services decide. */
export function useActor(): Actor {
  const actor = use(ActorContext);
  if (!actor) throw new Error('The actor is known only inside an ActorProvider.');
  return actor;
}

/** The project that the page shows. Its links, actions and API calls all name it. */
export function useProjectId(): ShownProjectId {
  return useActor().projectId as ShownProjectId;
}

export function useActionContext(): ActionContext {
  const { userId, role } = useActor();
  return { projectId: useProjectId(), userId, role };
}

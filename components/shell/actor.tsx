'use client';

import { createContext, type ReactNode, use } from 'react';

import type { Actor } from '@/lib/auth/permissions';

const ActorContext = createContext<Actor | undefined>(undefined);

export function ActorProvider({
  actor,
  children,
}: {
  actor: Actor;
  children: ReactNode;
}): ReactNode {
  return <ActorContext value={actor}>{children}</ActorContext>;
}

/** The user and project that the sidebar shows. For display only: the services decide. */
export function useActor(): Actor {
  const actor = use(ActorContext);
  if (!actor) throw new Error('The actor is known only inside an ActorProvider.');
  return actor;
}

import type { ReactNode } from 'react';

import { loadPage } from '@/app/_lib/load-page';
import { requireActor } from '@/app/_lib/session';
import { ActorProvider } from '@/components/shell/actor';
import { Frame } from '@/components/shell/frame';
import { Toasts } from '@/components/shell/toasts';
import { HealthBanner } from '@/components/status/health-banner';
import { LiveStatusProvider } from '@/components/status/live-status';
import { currentRuntime } from '@/lib/runtime';
import { listMyProjects } from '@/lib/services/identity';

export const dynamic = 'force-dynamic';

export default async function PanelLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const actor = await requireActor();
  const projects = await loadPage(listMyProjects);
  const { enforcement, settings } = currentRuntime();
  return (
    <ActorProvider actor={actor}>
      <LiveStatusProvider>
        <Frame
          projects={projects.map(({ id, name }) => ({ id, name }))}
          banner={
            <HealthBanner initial={enforcement.health()} labProblem={settings.demo?.labProblem} />
          }
        >
          {children}
        </Frame>
        <Toasts />
      </LiveStatusProvider>
    </ActorProvider>
  );
}

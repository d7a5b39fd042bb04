import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ActorProvider } from '@/components/session/actor';
import { Frame } from '@/components/shell/frame';
import { Toasts } from '@/components/shell/toasts';
import { HealthBanner } from '@/components/status/health-banner';
import { LiveStatusProvider } from '@/components/status/live-status';
import { listMyProjects } from '@/lib/identity';
import { loadPage } from '@/lib/panel/load-page';
import { currentActor, requireActor } from '@/lib/panel/session';
import { currentRuntime } from '@/lib/runtime';

export const dynamic = 'force-dynamic';

/** The title tells one project's tab from another's. */
export async function generateMetadata(): Promise<Metadata> {
  const { projectName } = (await currentActor()) ?? {};
  if (!projectName) return { title: 'Not found' };
  return { title: { default: projectName, template: `%s · ${projectName} · Portcullis` } };
}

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

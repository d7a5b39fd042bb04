'use client';

import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, startTransition } from 'react';
import { toast } from 'sonner';

import { answerOf } from '@/components/form/use-action';
import { destinationOf } from '@/components/links/destinations';
import { useActionContext, useActor } from '@/components/session/actor';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { usePathname, useRouter } from '@/components/ui/navigation';
import { inProject, type ShownProjectId } from '@/lib/auth/project-url';
import { chooseProjectAction } from '@/lib/panel/actions/session';

export interface ProjectChoice {
  id: string;
  name: string;
}

export function ProjectSwitcher({ projects }: { projects: readonly ProjectChoice[] }): ReactNode {
  const { projectId, projectName } = useActor();
  const context = useActionContext();
  const router = useRouter();
  const pathname = usePathname();

  async function switchTo(id: string): Promise<void> {
    // The one request that names the project about to be shown.
    const chosen = { ...context, projectId: id as ShownProjectId };
    const result = await answerOf(() => chooseProjectAction(chosen));
    if (!result.ok) {
      const name = projects.find((project) => project.id === id)?.name;
      const isGone = result.code === 'NoRole';
      return void toast.error(isGone ? `You no longer have a role in ${name}.` : result.message);
    }
    // One project's object is seldom visible from the next, so its page gives way to its list.
    router.push(inProject(id, destinationOf(pathname)?.href ?? '/'));
  }

  const trigger = (
    <button
      type="button"
      className="flex h-11 w-full shrink-0 items-center gap-2 rounded-lg border bg-surface px-2.5 text-left hover:border-line-strong"
    >
      <span className="min-w-0 grow">
        <span className="block text-[11px] leading-3.5 text-faint">Project</span>{' '}
        <span className="block truncate leading-4.5 font-medium">{projectName}</span>
      </span>
      <ChevronsUpDown className="text-faint" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoices
        label="Switch project"
        value={projectId}
        options={projects.map(({ id, name }) => ({ value: id, label: name }))}
        onChange={(id) => startTransition(() => switchTo(id))}
      />
    </Menu>
  );
}

'use client';

import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, startTransition } from 'react';
import { toast } from 'sonner';

import { chooseProjectAction } from '@/app/_actions/session';
import { answerOf } from '@/components/form/use-action';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { usePathname, useRouter } from '@/components/ui/navigation';
import { inProject } from '@/lib/auth/project-url';

import { useActor } from './actor';
import { destinationOf } from './destinations';

export interface ProjectChoice {
  id: string;
  name: string;
}

export function ProjectSwitcher({ projects }: { projects: readonly ProjectChoice[] }): ReactNode {
  const { projectId, projectName } = useActor();
  const router = useRouter();
  const pathname = usePathname();

  async function switchTo(id: string): Promise<void> {
    const result = await answerOf(() => chooseProjectAction(id));
    if (!result.ok) return void toast.error(result.message);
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

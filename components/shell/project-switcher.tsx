'use client';

import { ChevronsUpDown } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { type ReactNode, startTransition } from 'react';
import { toast } from 'sonner';

import { switchProject } from '@/app/_lib/session-actions';
import { answerOf } from '@/components/form/use-action';
import { OBJECT_KINDS } from '@/components/objects/object-link';
import { Menu, MenuChoices } from '@/components/ui/menu';

import { useActor } from './actor';

export interface ProjectChoice {
  id: string;
  name: string;
}

export function ProjectSwitcher({ projects }: { projects: readonly ProjectChoice[] }): ReactNode {
  const { projectId, projectName } = useActor();
  const router = useRouter();
  const pathname = usePathname();

  async function switchTo(id: string): Promise<void> {
    const result = await answerOf(() => switchProject(id));
    if (!result.ok) return void toast.error(result.message);
    // One project's object is seldom visible from the next, so its page gives way to its list.
    const kind = Object.values(OBJECT_KINDS).find(({ path }) => pathname.startsWith(`${path}/`));
    if (kind) router.replace(kind.path);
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

'use client';

import { MenuIcon, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { Palette } from '@/components/palette/palette';
import { usePalette } from '@/components/palette/use-palette';
import { useActor } from '@/components/session/actor';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Modal } from '@/components/ui/modal';

import { Wordmark } from './logo';
import { Navigation } from './navigation';
import { type ProjectChoice, ProjectSwitcher } from './project-switcher';
import { UserMenu } from './user-menu';

interface FrameProps {
  projects: readonly ProjectChoice[];
  banner: ReactNode;
  children: ReactNode;
}

/** The sidebar and the page beside it. On a narrow screen the sidebar is a drawer. */
export function Frame({ projects, banner, children }: FrameProps): ReactNode {
  const { projectName } = useActor();
  const [isDrawerOpen, setDrawerOpen] = useState(false);
  const [isPaletteOpen, setPaletteOpen] = usePalette();
  const closeDrawer = () => setDrawerOpen(false);

  return (
    <div className="flex min-h-dvh flex-col lg:flex-row">
      <a href="#content" className="fixed top-2 left-2 floating px-3 py-2 not-focus:sr-only">
        Skip to content
      </a>

      <aside
        aria-label="Sidebar"
        className="sticky top-0 flex h-dvh w-58 shrink-0 flex-col gap-3 p-3 max-lg:hidden"
      >
        <Link href="/" className="mt-1 rounded-md px-1 py-1.5">
          <Wordmark />
        </Link>
        <ProjectSwitcher projects={projects} />
        <button
          type="button"
          aria-keyshortcuts="Control+K Meta+K"
          className="-mb-2.5 flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink"
          onClick={() => setPaletteOpen(true)}
        >
          <Search className="size-4" strokeWidth={1.75} /> Search
          <kbd
            aria-hidden
            className="ml-auto rounded border px-1 font-sans text-[11px] leading-4 font-normal text-faint"
          >
            Ctrl K
          </kbd>
        </button>
        <Navigation />
        <UserMenu />
      </aside>

      <header className="sticky top-0 z-30 flex h-12 items-center gap-2 border-b bg-canvas px-2 lg:hidden">
        <Button variant="ghost" size="icon" aria-label="Menu" onClick={() => setDrawerOpen(true)}>
          <MenuIcon className="size-4" />
        </Button>
        <Wordmark />
        <span className="grow truncate text-muted">/ {projectName}</span>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Search"
          onClick={() => setPaletteOpen(true)}
        >
          <Search className="size-4" />
        </Button>
      </header>
      {isPaletteOpen && <Palette onClose={() => setPaletteOpen(false)} />}
      {isDrawerOpen && (
        <Modal place="left" title="Menu" onClose={closeDrawer}>
          <div className="flex min-h-0 grow flex-col gap-3 p-3">
            <ProjectSwitcher projects={projects} />
            <Navigation onNavigate={closeDrawer} />
            <UserMenu />
          </div>
        </Modal>
      )}

      <main
        id="content"
        className="min-w-0 grow overflow-clip bg-surface lg:my-2 lg:mr-2 lg:rounded-xl lg:border"
      >
        {banner}
        <div className="mx-auto max-w-7xl px-4 pt-5 pb-24 sm:px-8 sm:pt-7">{children}</div>
      </main>
    </div>
  );
}

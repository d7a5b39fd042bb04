import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

import { ROUTES } from '@/lib/api/routes';
import { withoutProject } from '@/lib/auth/project-url';
import { packageRoot } from '@/lib/package-root';

interface ManifestEntry {
  exportedName: string;
  workers: Record<string, unknown>;
}

/** `app/(entry)/sign-in/page` is served at `/sign-in`. */
function addressOf(file: string) {
  const folders = file
    .replace(/^app\//, '')
    .split('/')
    .slice(0, -1);
  return `/${folders.filter((folder) => !folder.startsWith('(')).join('/')}`;
}

function builtActions() {
  const file = path.join(packageRoot(), '.next/server/server-reference-manifest.json');
  const entries: Record<string, ManifestEntry> = JSON.parse(readFileSync(file, 'utf8')).node;
  return Object.entries(entries).map(([id, { exportedName, workers }]) => {
    const pages = Object.keys(workers).map(addressOf);
    const page = pages.find((address) => !withoutProject(address).includes('[')) ?? pages[0]!;
    return { id, name: exportedName, page };
  });
}

export const ACTIONS = builtActions();

const PAGES = readdirSync(path.join(packageRoot(), 'app'), { recursive: true, encoding: 'utf8' })
  .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
  .map(addressOf);

/** Everything that the built server answers, by the names that rows use. */
export const SURFACE = {
  route: ROUTES.map(({ method, path }) => `${method} ${path}`),
  action: ACTIONS.map(({ name }) => name),
  page: PAGES.map(withoutProject),
};

const ACTIONS_OF_THE_SESSION = /^(\w+SignIn|signOut)Action$/;

/** Whether the page is under a project, or the action takes one in its last argument. */
export function namesProject(kind: 'page' | 'action', name: string) {
  return kind === 'page' ? !PAGES.includes(name) : !ACTIONS_OF_THE_SESSION.test(name);
}

export function takesDryRun(name: string) {
  return Boolean(ROUTES[SURFACE.route.indexOf(name)]?.query?.dry_run);
}

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

import { ROUTES } from '@/lib/api/routes';
import { packageRoot } from '@/lib/package-root';

interface ManifestEntry {
  exportedName: string;
  workers: Record<string, unknown>;
}

/** `app/(panel)/networks/[id]/page` is served at `/networks/[id]`. */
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
    const page = pages.find((address) => !address.includes('[')) ?? pages[0]!;
    return { id, name: exportedName, page };
  });
}

export const ACTIONS = builtActions();

/** Everything that the built server answers, by the names that rows use. */
export const SURFACE = {
  route: ROUTES.map(({ method, path }) => `${method} ${path}`),
  action: ACTIONS.map(({ name }) => name),
  page: readdirSync(path.join(packageRoot(), 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
    .map(addressOf),
};

export function takesDryRun(name: string) {
  return Boolean(ROUTES[SURFACE.route.indexOf(name)]?.query?.dry_run);
}

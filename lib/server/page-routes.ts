import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

import { packageRoot } from '@/lib/package-root';

export const STATIC_FILES = '/_next/*';

type Manifest = Record<'staticRoutes' | 'dynamicRoutes', { page: string; regex: string }[]>;

/** Gives the way to name a URL's page, such as `/networks/[id]`. Only a build lists the pages. */
export function pageNamer(): (url: string) => string | undefined {
  const file = path.join(packageRoot(), '.next', 'routes-manifest.json');
  const manifest = existsSync(file) && (JSON.parse(readFileSync(file, 'utf8')) as Manifest);
  const pages = (manifest ? [...manifest.staticRoutes, ...manifest.dynamicRoutes] : []).map(
    ({ page, regex }) => ({ page, pattern: new RegExp(regex) }),
  );
  return (url) => {
    const [pathname = ''] = url.split('?', 1);
    if (pathname.startsWith('/_next/')) return STATIC_FILES;
    return pages.find(({ pattern }) => pattern.test(pathname))?.page;
  };
}

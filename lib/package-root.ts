import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

let root: string | undefined;

/**
 * The folder that holds package.json, above this file or the bundle that contains it. Code that
 * Next compiles must not call this.
 */
export function packageRoot(): string {
  return (root ??= rootAbove(fileURLToPath(import.meta.url)));
}

function rootAbove(path: string): string {
  const folder = dirname(path);
  if (folder === path) throw new Error('Portcullis cannot find its own package.json.');
  return existsSync(join(folder, 'package.json')) ? folder : rootAbove(folder);
}

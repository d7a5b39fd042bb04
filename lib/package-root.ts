import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * The folder that holds package.json. This file and the bundle that contains it both sit one
 * folder below. Code that Next compiles must not call this.
 */
export function packageRoot(): string {
  return dirname(dirname(fileURLToPath(import.meta.url)));
}

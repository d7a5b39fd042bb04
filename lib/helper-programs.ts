import { randomUUID } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { packageRoot } from './package-root';

/** Programs that run in a thread or a process of their own, with their sources. */
export const HELPER_PROGRAMS = {
  'analysis-worker': 'lib/server/analyses/worker.ts',
  'database-worker': 'lib/db/embedded/worker.ts',
  'job-worker': 'lib/server/jobs/worker.ts',
  'lab-guest': 'lib/lab/guest-program/main.ts',
  'metadata-socket': 'lib/agent/metadata/socket-program.ts',
} as const;

type HelperName = keyof typeof HELPER_PROGRAMS;

const compiled = new Map<HelperName, Promise<string>>();

/** The path of a helper as plain JavaScript: from the build, or compiled now when run from source. */
export async function helperProgram(name: HelperName): Promise<string> {
  if (!import.meta.url.endsWith('.ts')) return join(packageRoot(), 'dist', `${name}.js`);
  const path = compiled.get(name) ?? compile(name);
  compiled.set(name, path);
  return path;
}

/**
 * Bundles one source file of this package for Node, leaving its dependencies in node_modules. With
 * `split`, what it imports on demand goes into `chunk-*.js` files beside it.
 */
export async function bundleProgram(
  source: string,
  outfile: string,
  { split = false } = {},
): Promise<void> {
  const { build } = await import('esbuild');
  const { dir: outdir, name: entryNames } = parse(outfile);
  await build({
    absWorkingDir: packageRoot(),
    entryPoints: [source],
    ...(split ? { splitting: true, outdir, entryNames, chunkNames: 'chunk-[hash]' } : { outfile }),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
  });
}

async function compile(name: HelperName): Promise<string> {
  const path = join(packageRoot(), 'node_modules/.cache/portcullis', `${name}.mjs`);
  // Parallel test processes compile the same file, and none may read half of it.
  const draft = `${path}.${randomUUID()}`;
  await bundleProgram(HELPER_PROGRAMS[name], draft);
  await rename(draft, path);
  return path;
}

import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

const STAMPS = 'node_modules/.cache/portcullis';

/** Announces a step, runs it, and prints and gives the seconds that it took. */
export async function step(title: string, run: () => Promise<void>): Promise<number> {
  console.log(`==> ${title}`);
  const start = performance.now();
  await run();
  const seconds = (performance.now() - start) / 1000;
  console.log(`    ${title}: ${seconds.toFixed(1)} s`);
  return seconds;
}

interface Product {
  name: string;
  /** Files and folders. */
  inputs: string[];
  outputs: string[];
}

/** Runs `make`, unless the outputs exist and were made from these very inputs. */
export async function unlessFresh(
  { name, inputs, outputs }: Product,
  make: () => Promise<unknown>,
): Promise<void> {
  const stamp = join(STAMPS, `${name}.hash`);
  const hash = hashFiles(inputs.flatMap(listSources));
  if ([stamp, ...outputs].every(existsSync) && readFileSync(stamp, 'utf8') === hash) return;

  rmSync(stamp, { force: true });
  await make();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, hash);
}

export function isSource(path: string): boolean {
  return !/\.test\.tsx?$|^lib\/db\/generated(\/|$)/.test(path);
}

function listSources(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || !isSource(path)) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => listSources(join(path, name)));
}

function hashFiles(paths: string[]): string {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest('hex');
}

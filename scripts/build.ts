import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundleProgram, HELPER_PROGRAMS } from '@/lib/helper-programs';
import { makePortable } from './portable-build';
import { runTool } from './processes';
import { step, unlessFresh } from './steps';

const BIN = 'dist/portcullis.js';
const NEXT_EXTERNALS = '.next/node_modules';

const PRISMA_CLIENT = {
  name: 'prisma-client',
  inputs: ['prisma/schema', 'prisma.config.ts', 'package-lock.json'],
  outputs: ['lib/db/generated/client.ts'],
};

const PACKAGE = {
  name: 'build',
  inputs: [
    ...PRISMA_CLIENT.inputs,
    ...['app', 'components', 'lib', 'public', 'instrumentation-client.ts'],
    ...['package.json', 'tsconfig.json', 'next.config.mjs', 'postcss.config.mjs'],
    ...['scripts/build.ts', 'scripts/portable-build.ts'],
  ],
  outputs: ['.next/BUILD_ID', BIN, ...Object.keys(HELPER_PROGRAMS).map(helperOutput)],
};

export function generate(): Promise<void> {
  // Generating needs no schema engine, but Prisma insists on downloading one unless it is named.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
  return unlessFresh(PRISMA_CLIENT, () =>
    step('Generating the database client', () =>
      runTool('prisma', ['generate', '--no-hints'], env),
    ),
  );
}

export async function build(): Promise<void> {
  await generate();
  await unlessFresh(PACKAGE, async () => {
    await step('Building the command', bundleCommand);
    await step('Building the panel', buildPanel);
  });
  console.log('==> The build is up to date');
}

async function bundleCommand(): Promise<void> {
  // Chunks are named after their content, so old ones would pile up in the package.
  rmSync('dist', { recursive: true, force: true });
  for (const [name, source] of Object.entries(HELPER_PROGRAMS)) {
    await bundleProgram(source, helperOutput(name));
  }
  await bundleProgram('lib/cli/main.ts', BIN, { split: true });
  const code = readFileSync(BIN, 'utf8');
  if (!code.startsWith('#!')) writeFileSync(BIN, `#!/usr/bin/env node\n${code}`);
  chmodSync(BIN, 0o755);
}

async function buildPanel(): Promise<void> {
  await runTool('next', ['build'], { NODE_ENV: 'production' });
  // Turbopack reaches such packages through links, which `npm pack` drops.
  if (existsSync(NEXT_EXTERNALS)) {
    throw new Error(
      `The panel imports packages that Next leaves unbundled (${readdirSync(NEXT_EXTERNALS).join(', ')}), ` +
        'so an installed copy would fail. Reach them through the runtime, and import only their types.',
    );
  }
  makePortable();
}

function helperOutput(name: string): string {
  return `dist/${name}.js`;
}

import { build, generate } from './build';
import { dev } from './dev';
import { Stopped, startProgram } from './processes';
import { LAB_REQUIREMENTS, offerPackages } from './system-packages';
import { test, testWithTempest } from './test';

async function demo(args: string[]): Promise<void> {
  await offerPackages(LAB_REQUIREMENTS);
  await build();
  console.log('==> Starting the demo');
  process.exitCode = await startProgram(process.execPath, ['dist/portcullis.js', 'demo', ...args])
    .exitCode;
}

async function runAfterBuild(program: string, given: string[]): Promise<void> {
  await build();
  const args = ['--import', 'tsx', program, ...given];
  process.exitCode = await startProgram(process.execPath, args).exitCode;
}

const TASKS: Record<string, (args: string[]) => Promise<void>> = {
  bench: (args) => runAfterBuild('bench/main.ts', args),
  build,
  demo,
  dev,
  generate,
  prepare: build,
  test: (args) => test('quick', args),
  'test:faults': (args) => runAfterBuild('e2e/faults/main.ts', args),
  'test:long': (args) => test('long', args),
  'test:tempest': testWithTempest,
};

process.env.NEXT_TELEMETRY_DISABLED = '1';

const [name = '', ...args] = process.argv.slice(2);
try {
  const task = TASKS[name];
  if (!task) throw new Error(`Name a task: ${Object.keys(TASKS).join(', ')}.`);
  await task(args);
} catch (error) {
  console.error(`\n${(error as Error).message}`);
  process.exitCode = error instanceof Stopped ? error.exitCode : 1;
}

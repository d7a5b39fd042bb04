import { spawnSync } from 'node:child_process';
import type { Part } from '@/e2e/parts';
import { unpackCloudInit } from '@/e2e/support/cloud-init';
import { findPostgresBinaries, preparePostgres } from '@/e2e/support/postgres';
import { prepareEmbedded } from '@/e2e/support/prepared';
import { findProgram } from '@/lib/lab/availability';
import { groupBy } from '@/lib/policy/group-by';
import { build, generate } from './build';
import { runTool } from './processes';
import { step } from './steps';
import { LAB_REQUIREMENTS, requirePackages, type Requirements } from './system-packages';

const TEST_REQUIREMENTS: Requirements = {
  ...LAB_REQUIREMENTS,
  'chromium-headless-shell': () =>
    Boolean(process.env.CHROMIUM_PATH ?? findProgram('chromium-headless-shell')),
  curl: () => Boolean(findProgram('curl')),
  haproxy: () => Boolean(findProgram('haproxy')),
  openssl: () => Boolean(findProgram('openssl')),
  postgresql: () => Boolean(findPostgresBinaries()),
  python3: () => Boolean(findProgram('python3')),
  // What cloud-init's metadata reader imports.
  'python3-configobj': () => hasPythonModule('configobj'),
  'python3-requests': () => hasPythonModule('requests'),
  'python3-yaml': () => hasPythonModule('yaml'),
  'python3-openstackclient': () => Boolean(findProgram('openstack')),
};

const TEMPEST_REQUIREMENTS: Requirements = {
  ...LAB_REQUIREMENTS,
  tempest: () => hasPythonModule('tempest'),
  'neutron-tempest-plugin': () => hasPythonModule('neutron_tempest_plugin'),
};

const STAGES: Record<string, (part: Part) => Promise<void>> = {
  async packages() {
    await requirePackages(TEST_REQUIREMENTS);
    await unpackCloudInit();
  },
  async generate() {
    await generate();
    await runTool('next', ['typegen']);
  },
  format: () => runTool('prettier', ['--check', '.']),
  lint: () => runTool('eslint', ['--max-warnings', '0', '.']),
  types: () => runTool('tsc', ['-p', 'tsconfig.source.json']),
  imports: () => runTool('tsx', ['scripts/check-imports.ts']),
  unit: () => runTool('vitest', ['run', '--project', 'unit']),
  build,
  async databases() {
    await Promise.all([preparePostgres(), prepareEmbedded()]);
  },
  system: (part) => runTool('vitest', ['run', '--project', 'system'], { TEST_PART: part }),
  browser: (part) => runTool('playwright', ['test'], { TEST_PART: part }),
};

/** These use one core each and change nothing, so they run side by side. */
const CHECKS = ['format', 'lint', 'types', 'imports'];

const STAGES_OF: Record<Part, string[]> = {
  quick: Object.keys(STAGES),
  long: ['packages', 'build', 'databases', 'system', 'browser'],
};

/** Runs every stage of the part, or those named: `npm test -- lint unit`. */
export async function test(part: Part, names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown !== undefined) {
    throw new Error(`"${unknown}" is not a stage. Choose from ${Object.keys(STAGES).join(', ')}.`);
  }

  const times: [name: string, seconds: number][] = [];
  const chosen = Object.entries(STAGES).filter(([name]) =>
    (names.length > 0 ? names : STAGES_OF[part]).includes(name),
  );
  for (const round of groupBy(chosen, ([name]) =>
    CHECKS.includes(name) ? 'checks' : name,
  ).values()) {
    const running = round.map(async ([name, run]) =>
      times.push([name, await step(name, () => run(part))]),
    );
    await Promise.allSettled(running);
    await Promise.all(running);
  }
  times.push(['total', performance.now() / 1000]);

  console.log('\nPassed:');
  for (const [name, seconds] of times) {
    console.log(`  ${name.padEnd(10)}${seconds.toFixed(1).padStart(7)} s`);
  }
}

export async function testWithTempest(args: string[]): Promise<void> {
  await requirePackages(TEMPEST_REQUIREMENTS);
  await build();
  await step('Tempest', () => runTool('tsx', ['e2e/tempest/run.ts', ...args]));
}

/** Asks Debian's Python, which is the one that sees Debian's packages. */
function hasPythonModule(name: string): boolean {
  const check = 'import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))';
  return spawnSync('/usr/bin/python3', ['-c', check, name]).status === 0;
}

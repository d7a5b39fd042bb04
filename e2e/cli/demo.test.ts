import { existsSync, readdirSync, readFileSync } from 'node:fs';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { openDatabase } from '@/lib/db/database';

import { startCli, temporaryFolder } from '../support/cli';

let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  folder = await temporaryFolder();
});
afterAll(() => folder.remove());

/** The demo's agent starts short commands all the time, and they may end while they are read. */
function unlessEnded<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code!)) return [];
    throw error;
  }
}

function descendantsOf(pid: number): number[] {
  const children = unlessEnded(() => readdirSync(`/proc/${pid}/task`))
    .flatMap((task) =>
      unlessEnded(() => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ')),
    )
    .filter(Boolean)
    .map(Number);
  return [...children, ...children.flatMap(descendantsOf)];
}

async function projectIds() {
  const database = await openDatabase({ dataDir: `${folder.dir}/demo`, onError: console.error });
  const projects = await database.client.project.findMany({ orderBy: { name: 'asc' } });
  await database.close();
  return projects.map(({ id }) => id);
}

test('Ctrl-C leaves no process behind, and so no namespace', async () => {
  const demo = await startCli(['demo', '--data', folder.dir]);
  const processes = descendantsOf(demo.pid);
  const names = processes.flatMap((pid) =>
    unlessEnded(() => [readFileSync(`/proc/${pid}/comm`, 'utf8').trim()]),
  );
  expect(names).toEqual(expect.arrayContaining(['ovn-northd', 'ovn-controller', 'ovs-vswitchd']));

  const { code, output } = await demo.stop('SIGINT');
  expect(code).toBe(0);
  expect(output).not.toMatch(/Warning|Nothing is enforced/);
  expect(processes.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
});

test('--reset loads the sample data anew, and never opens a real database', async () => {
  const before = await projectIds();
  // An unreachable DATABASE_URL would stop the demo if it were read.
  const env = { DATABASE_URL: 'postgresql://127.0.0.1:1/real' };
  const demo = await startCli(['demo', '--data', folder.dir, '--reset'], env);
  await demo.stop();
  const after = await projectIds();
  expect(after).toHaveLength(3);
  expect(after.filter((id) => before.includes(id))).toEqual([]);
});

test('where OVN cannot run, the panel still starts and says that nothing is enforced', async () => {
  const asMacOs = `Object.defineProperty(process, 'platform', { value: 'darwin' })`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(asMacOs)}` };
  const demo = await startCli(['demo', '--data', folder.dir], env);
  const signIn = await (await fetch(`${demo.url}/sign-in`)).text();
  const { output } = await demo.stop();
  expect(signIn).toContain('Storefront member');
  expect(output).toContain('Nothing is enforced. OVN and network namespaces need Linux.');
});

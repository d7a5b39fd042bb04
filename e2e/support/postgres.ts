import { execFile, spawn, type SpawnOptionsWithoutStdio } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

import { migrate } from '@/lib/db/migrate';

import { copyFolder, preparedFolder } from './prepared';

export interface Postgres {
  /** Makes an empty database and gives its URL. */
  createDatabase(): Promise<string>;
  /** The same with every migration applied, as a new installation. */
  createMigratedDatabase(): Promise<string>;
  /** Kills all its processes at once, so that what they held in memory is lost. */
  crash(): Promise<void>;
  /** Starts it again on the same port, and waits until it has replayed its log. */
  recover(): Promise<void>;
  /** Stops it to copy its files. Gives the way to put them back, as from a snapshot of its disk. */
  snapshot(): Promise<() => Promise<void>>;
  stop(): Promise<void>;
}

const run = promisify(execFile);

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65534;
const TEMPLATE = 'migrated';
const PID_FILE = 'data/postmaster.pid';

// The shell stops the server when its input closes, so a killed test run leaves none behind.
const SERVE_UNTIL_INPUT_CLOSES = `
  exec 3<&0
  "$@" &
  server=$!
  (read -r _ <&3; kill -QUIT $server) >/dev/null 2>&1 &
  wait $server`;

/**
 * A private, throwaway PostgreSQL cluster on loopback, from the system's binaries. Only a `durable`
 * one waits for the disk at each commit. With `onSocket`, its URLs lead to a Unix socket.
 */
export async function startPostgres({ durable = false, onSocket = false } = {}): Promise<Postgres> {
  const dir = await newFolder();
  await copyFolder(`${await preparePostgres()}/.`, dir);
  return startIn(dir, await handOver(dir), { durable, onSocket });
}

/** A stopped cluster that holds the template database, and its password. */
export async function preparePostgres(): Promise<string> {
  const { stdout: version } = await run(binary('postgres'), ['--version']);
  return preparedFolder('postgresql', version, async (folder) => {
    const dir = await newFolder();
    await writeFile(join(dir, 'password'), randomBytes(16).toString('hex'));
    const options = await handOver(dir);
    const access = ['-U', 'postgres', '-A', 'scram-sha-256', '--pwfile=password'];
    await run(binary('initdb'), [...access, '-D', 'data', '-E', 'UTF8', '-N'], options);
    const postgres = await startIn(dir, options, { durable: false, onSocket: false });
    try {
      await query(postgres.url('postgres'), `CREATE DATABASE ${TEMPLATE}`);
      const pool = new pg.Pool({ connectionString: postgres.url(TEMPLATE) });
      await migrate(pool).finally(() => pool.end());
      await run(binary('pg_ctl'), ['stop', '-D', 'data', '-m', 'smart'], options);
      await copyFolder(`${dir}/.`, folder);
    } finally {
      await postgres.stop();
    }
  });
}

/** Not in TMPDIR, which the other user may be unable to enter. */
function newFolder(): Promise<string> {
  return mkdtemp('/tmp/portcullis-postgres-');
}

/** PostgreSQL refuses to run as root. Gives the options for its programs. */
async function handOver(dir: string): Promise<SpawnOptionsWithoutStdio> {
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) await run('chown', ['-R', `${NOBODY}:${NOBODY}`, dir]);
  return { ...user, cwd: dir, env: { ...process.env, LC_ALL: 'C' } };
}

async function startIn(
  dir: string,
  options: SpawnOptionsWithoutStdio,
  { durable, onSocket }: { durable: boolean; onSocket: boolean },
): Promise<Postgres & { url(database: string): string }> {
  const password = await readFile(join(dir, 'password'), 'utf8');
  const port = await freePort();
  const command = [binary('postgres'), '-D', 'data', '-h', '127.0.0.1', '-p', `${port}`];
  const flags = ['-k', onSocket ? dir : '', ...(durable ? [] : ['-F'])];
  let server = await serve([...command, ...flags], options);

  const url = (database: string) =>
    `postgresql://postgres:${password}@127.0.0.1:${port}/${database}${onSocket ? `?host=${dir}` : ''}`;
  async function replaceWhileStopped(from: string, to: string): Promise<void> {
    await server.stop();
    await rm(join(dir, to), { recursive: true, force: true });
    await run('cp', ['-a', from, to], options);
    server = await serve([...command, ...flags], options);
  }
  let databases = 0;
  async function createFrom(template: string): Promise<string> {
    const name = `test_${++databases}`;
    await query(url('postgres'), `CREATE DATABASE ${name} TEMPLATE ${template}`);
    return url(name);
  }
  return {
    url,
    createDatabase: () => createFrom('template1'),
    async createMigratedDatabase() {
      const made = await createFrom(TEMPLATE);
      await query(made, 'UPDATE installation SET id = gen_random_uuid()');
      return made;
    },
    async crash() {
      await killWithChildren(Number.parseInt(await readFile(join(dir, PID_FILE), 'utf8')));
      await server.stop();
    },
    async recover() {
      server = await serve([...command, ...flags], options);
    },
    async snapshot() {
      await replaceWhileStopped('data', 'snapshot');
      return () => replaceWhileStopped('snapshot', 'data');
    },
    async stop() {
      await server.stop();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

async function query(url: string, text: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(text).finally(() => client.end());
}

function binary(name: string): string {
  const bin = findPostgresBinaries();
  if (!bin) throw new Error('PostgreSQL is not installed: initdb was not found. Run "npm test".');
  return join(bin, name);
}

async function serve(command: string[], options: SpawnOptionsWithoutStdio) {
  const server = spawn('sh', ['-c', SERVE_UNTIL_INPUT_CLOSES, 'sh', ...command], {
    ...options,
    detached: true,
  });
  // Every process of the server holds the log's pipe, so it closes only after the last has ended.
  const ended = once(server, 'close');
  server.stdout.resume();
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => {
      log = `${log}${chunk}`.slice(-4000);
      if (log.includes('ready to accept connections')) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  return {
    async stop(): Promise<void> {
      server.stdin.end();
      await ended;
    },
  };
}

/** Each child leads a process group of its own. The parent is frozen first, so it forks no more. */
async function killWithChildren(parent: number): Promise<void> {
  process.kill(parent, 'SIGSTOP');
  const children = await readFile(`/proc/${parent}/task/${parent}/children`, 'utf8');
  for (const pid of [...(children.match(/\d+/g) ?? []), parent]) process.kill(+pid, 'SIGKILL');
}

export function findPostgresBinaries(): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  return [
    ...versions.sort((a, b) => +b - +a).map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
  ].find((folder) => existsSync(join(folder, 'initdb')));
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

export interface Postgres {
  /** Makes an empty database and gives its URL. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65534;

// The shell stops the server when its input closes, so a killed test run leaves none behind.
const SERVE_UNTIL_INPUT_CLOSES = `
  exec 3<&0
  "$@" &
  server=$!
  (read -r _ <&3; kill -QUIT $server) >/dev/null 2>&1 &
  wait $server`;

/**
 * A private, throwaway PostgreSQL cluster on loopback, from the system's binaries. Only a `durable`
 * one waits for the disk at each commit.
 */
export async function startPostgres({ durable = false } = {}): Promise<Postgres> {
  const bin = findPostgresBinaries();
  if (!bin) throw new Error('PostgreSQL is not installed: initdb was not found. Run "npm test".');
  // Not TMPDIR, which the other user may be unable to enter.
  const dir = await mkdtemp('/tmp/portcullis-postgres-');
  const password = randomBytes(16).toString('hex');
  await writeFile(join(dir, 'password'), password);

  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) for (const path of [dir, join(dir, 'password')]) await chown(path, NOBODY, NOBODY);
  const options = { ...user, cwd: dir, env: { ...process.env, LC_ALL: 'C' } };

  await promisify(execFile)(
    join(bin, 'initdb'),
    [
      '-D',
      'data',
      '-U',
      'postgres',
      '-E',
      'UTF8',
      '-A',
      'scram-sha-256',
      '--pwfile=password',
      '-N',
    ],
    options,
  );

  const port = await freePort();
  const command = [join(bin, 'postgres'), '-D', 'data', '-h', '127.0.0.1', '-p', `${port}`];
  const flags = ['-k', '', ...(durable ? [] : ['-F'])];
  const server = spawn('sh', ['-c', SERVE_UNTIL_INPUT_CLOSES, 'sh', ...command, ...flags], {
    ...options,
    detached: true,
  });
  const exited = once(server, 'exit');
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => {
      log = `${log}${chunk}`.slice(-4000);
      if (log.includes('ready to accept connections')) resolve();
    });
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });

  const url = (database: string) =>
    `postgresql://postgres:${password}@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    async createDatabase() {
      const name = `test_${++databases}`;
      const client = new pg.Client(url('postgres'));
      await client.connect();
      await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
      return url(name);
    },
    async stop() {
      server.stdin.end();
      await exited;
      await rm(dir, { recursive: true, force: true });
    },
  };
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

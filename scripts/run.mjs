// The entry to every npm script. It runs on a fresh clone, so it may import nothing but Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const STAMP = 'node_modules/.portcullis-lock-hash';

function fail(message) {
  console.error(message);
  process.exit(1);
}

function checkNodeVersion() {
  const oldest = JSON.parse(readFileSync('package.json', 'utf8')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    fail(`Portcullis needs Node.js ${oldest} or newer, and this is ${process.versions.node}.`);
  }
}

function installDependencies() {
  const hash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === hash) return;

  console.log('==> Installing npm packages (a minute or so the first time)');
  // `npm ci` would first delete node_modules, from under whatever is running from it.
  const command = existsSync('node_modules') ? ['install', '--no-save'] : ['ci'];
  // No package here needs its install script, and Prisma's downloads an engine that we do not use.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--loglevel=error'];
  const { status } = spawnSync('npm', [...command, ...flags], { stdio: 'inherit' });
  if (status !== 0) fail('npm could not install the packages.');
  writeFileSync(STAMP, hash);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
checkNodeVersion();
installDependencies();

const { register } = await import('tsx/esm/api');
register();
await import('./main.ts');

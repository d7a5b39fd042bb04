// The entry to every npm script. It runs on a fresh clone, so it may import nothing but Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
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

/**
 * npm runs `prepare` when it packs, links or installs this package, which needs a build, and also
 * when it only fills this folder's node_modules, which does not.
 */
function isFillingNodeModules() {
  const { npm_command: command, npm_config_local_prefix: project, npm_config_global } = process.env;
  if (['pack', 'publish', 'link'].includes(command) || npm_config_global === 'true') return false;
  return project !== undefined && realpathSync(project) === process.cwd();
}

function installDependencies() {
  const hash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === hash) return;

  console.log('==> Installing npm packages (a minute or so the first time)');
  // `npm ci` would first delete node_modules, from under whatever is running from it.
  const command = existsSync('node_modules') ? ['install', '--no-save'] : ['ci'];
  // No package here needs its install script, and Prisma's downloads an engine that we do not use.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--loglevel=error'];
  // The npm that runs this script hands its own flags down, as in `npm pack --dry-run`.
  const here = ['--prefix=.', '--no-global', '--no-dry-run'];
  const { status } = spawnSync('npm', [...command, ...flags, ...here], { stdio: 'inherit' });
  if (status !== 0) fail('npm could not install the packages.');
  writeFileSync(STAMP, hash);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
if (process.argv[2] === 'prepare' && isFillingNodeModules()) process.exit(0);
checkNodeVersion();
installDependencies();

const { register } = await import('tsx/esm/api');
register();
await import('./main.ts');

import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline/promises';
import { findProgram, LAB_PACKAGES } from '@/lib/lab/availability';
import { Stopped } from './processes';

/** Debian packages, each with a check for what it brings, however that was installed. */
export type Requirements = Record<string, () => boolean>;

export const LAB_REQUIREMENTS: Requirements = Object.fromEntries(
  Object.entries(LAB_PACKAGES).map(([name, programs]) => [name, () => programs.every(findProgram)]),
);

const INSTALLER = 'scripts/apt/install.sh';

/** Installs what is missing, and fails if that cannot be done. */
export async function requirePackages(requirements: Requirements): Promise<void> {
  const problem = await installMissing(requirements);
  if (problem) throw new Error(problem);
}

/** Installs what is missing if it can, since the panel also starts without a lab. */
export async function offerPackages(requirements: Requirements): Promise<void> {
  const problem = await installMissing(requirements);
  if (problem) console.warn(`${problem}\nGoing on without the lab: nothing will be enforced.\n`);
}

async function installMissing(requirements: Requirements): Promise<string | null> {
  const findMissing = (): string[] =>
    Object.entries(requirements).flatMap(([name, isPresent]) => (isPresent() ? [] : [name]));
  const wanted = findMissing();
  if (wanted.length === 0) return null;

  const obstacle = await install(wanted);
  const missing = findMissing();
  if (missing.length === 0) return null;
  const reason = obstacle ?? 'They were installed, but their programs are not on the PATH.';
  return `Missing, by their Debian names: ${missing.join(', ')}.\n${reason}`;
}

/** Gives the reason if the packages were not installed. */
async function install(packages: string[]): Promise<string | null> {
  if (process.platform !== 'linux') return 'OVN and network namespaces need Linux.';
  if (!findProgram('apt-get')) return "There is no apt here; install this system's equivalents.";

  const installer = [INSTALLER, ...packages];
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await maySudo(packages))) {
    return `To install them, run as root: sh ${installer.join(' ')}`;
  }

  console.log(`==> Installing ${packages.join(', ')}`);
  // In the foreground, where sudo can ask for a password.
  const { status, signal } = isRoot
    ? spawnSync('sh', installer, { stdio: 'inherit' })
    : spawnSync('sudo', ['sh', ...installer], { stdio: 'inherit' });
  if (signal) throw new Stopped(signal);
  return status === 0 ? null : 'Installing them failed; the reason is above.';
}

async function maySudo(packages: string[]): Promise<boolean> {
  if (!process.stdin.isTTY || !findProgram('sudo')) return false;
  console.log(`These Debian packages are needed: ${packages.join(', ')}.`);
  console.log('Their system services will be neither started nor enabled.');

  // Without line editing, Ctrl-C stays a signal and ends the script.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stdout.write('Install them with sudo? [y/N] ');
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

import { parse, YAMLError } from 'yaml';
import { z } from 'zod';

import { decodeText } from '@/lib/formats/documents/decode';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A cloud's settings under their names in `clouds.yaml`, with those of `auth` lifted to the top. */
export type CloudSettings = Readonly<Record<string, string | undefined>>;

const EXTENSIONS = ['yaml', 'yml', 'json'];

const section = z.record(z.string(), z.unknown());
const cloudsFile = z.object({ clouds: z.record(z.string(), section) });

/** One cloud of `clouds.yaml`, overlaid with its secrets from `secure.yaml`. */
export function readCloud(name: string, env: Environment): CloudSettings {
  const file = findFile('clouds', env, 'OS_CLIENT_CONFIG_FILE');
  if (!file) {
    throw new Error(`There is no clouds.yaml for cloud "${name}" in ${folders(env).join(', ')}.`);
  }
  const clouds = readClouds(file);
  const cloud = clouds.get(name);
  if (!cloud) {
    throw new Error(`${file} has no cloud "${name}". It has: ${[...clouds.keys()].join(', ')}.`);
  }
  const secureFile = findFile('secure', env, 'OS_CLIENT_SECURE_FILE');
  return { ...cloud, ...(secureFile && readClouds(secureFile).get(name)) };
}

/** Where OpenStack's clients look, in their order. */
function folders(env: Environment): string[] {
  const home = path.join(env.HOME || homedir(), '.config');
  const configs = new Set([env.XDG_CONFIG_HOME || home, home, '/etc']);
  return [process.cwd(), ...[...configs].map((folder) => path.join(folder, 'openstack'))];
}

function findFile(stem: string, env: Environment, variable: string): string | undefined {
  const named = env[variable];
  if (named && !existsSync(named)) throw new Error(`${variable} names ${named}, which is missing.`);
  if (named) return named;
  return folders(env)
    .flatMap((folder) => EXTENSIONS.map((extension) => path.join(folder, `${stem}.${extension}`)))
    .find((file) => existsSync(file));
}

function readClouds(file: string): Map<string, CloudSettings> {
  const parsed = cloudsFile.safeParse(readYaml(file));
  if (!parsed.success) {
    throw new Error(`${file} must hold "clouds:", and under it the settings of each cloud.`);
  }
  return new Map(
    Object.entries(parsed.data.clouds).map(([name, cloud]) => [
      name,
      { ...textValues(cloud), ...textValues(section.safeParse(cloud.auth).data ?? {}) },
    ]),
  );
}

function readYaml(file: string): unknown {
  try {
    // The failsafe schema reads every value as text, so that a password such as 0012 stays whole.
    return parse(decodeText('', readFileSync(file)), {
      schema: 'failsafe',
      merge: true,
      logLevel: 'error',
    });
  } catch (error) {
    if (!(error instanceof YAMLError)) {
      throw new Error(`Cannot read ${file}: ${(error as Error).message}`);
    }
    // The parser's own message quotes the line, which may hold a password.
    const fault = error.code.toLowerCase().replaceAll('_', ' ');
    throw new Error(`${file} is not valid YAML: ${fault} on line ${error.linePos?.[0].line}.`);
  }
}

function textValues(values: Record<string, unknown>): CloudSettings {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      typeof value === 'string' && value !== '' ? [[key.replaceAll('-', '_'), value]] : [],
    ),
  );
}

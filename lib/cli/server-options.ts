import path from 'node:path';

import { type Command, InvalidArgumentError, Option } from 'commander';

import { DEFAULT_ACTIVITY_DAYS } from '@/lib/activity/prune';
import { DEFAULT_DRIVER_ORDER } from '@/lib/binding/registry';
import { DEFAULT_LIMITS, type Limits } from '@/lib/model/limits';
import type { OvnSettings, Settings } from '@/lib/model/settings';
import { parseRemotes } from '@/lib/ovsdb';

import { parseDriverOrder } from './driver-option';
import { addOidcOptions, readOidcSettings } from './oidc-options';
import { parseTrustedProxies } from './proxies-option';
import { parseTrafficLog } from './traffic-log-option';

export interface ListenOptions {
  host: string;
  port: number;
  data: string;
}

export interface ServerOptions extends ListenOptions, Record<`max${string}`, number> {
  publicUrl?: string;
  ovnNb?: string;
  ovnSb?: string;
  ovnKey?: string;
  ovnCertificate?: string;
  ovnCa?: string;
  ovnOverwrite?: boolean;
  ovnShare?: boolean;
  mechanismDrivers?: string[];
  logLevel: string;
  trustedProxies?: Settings['trustedProxies'];
  metricsToken?: string;
  activityDays: number;
  trafficLog?: Settings['trafficLog'];
  shutdownDelay: number;
}

const LIMIT_MEANINGS: Record<keyof Limits, string> = {
  requestBytes: 'bytes in a request body',
  importBytes: 'bytes in an imported file',
  importRules: 'rules in one import, or in one apply',
  jsonDepth: 'levels of nesting in JSON or YAML',
  yamlAliases: 'aliases in a YAML document',
  bulkItems: 'items in a bulk call',
  portGroupRanges: 'ranges in a port group',
  addressGroupAddresses: 'entries in an address group',
  blockListAddresses: 'entries in an address group that an operator writes',
  operatorPolicies: 'operator policies',
  operatorRules: 'rules in all operator policies',
  passRules: 'rules that pass, in all operator policies',
  addressPairs: 'allowed address pairs on an interface',
  fixedIps: 'fixed addresses on an interface',
  failedSignIns: 'failed sign-ins a minute, for one account from one address',
  clusters: 'clusters in a project',
  clusterManifests: 'manifests stored for a cluster',
  balancerRules: 'frontend rules, or backend ports, of one load balancer',
  matrixGroups: 'groups in the reachability matrix',
  matrixPeers: 'interfaces in the reachability matrix that the rules tell apart',
};
const LIMIT_NAMES = Object.keys(LIMIT_MEANINGS) as (keyof Limits)[];

/** `--ovn-nb` can also be given as PORTCULLIS_OVN_NB. */
export function serverOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`PORTCULLIS_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

export function dataOption(): Option {
  const description = 'the folder of the embedded database; unused with DATABASE_URL';
  return serverOption('--data <dir>', description).default('.portcullis/data');
}

export function addListenOptions(command: Command): Command {
  return command
    .addOption(
      serverOption('--host <address>', 'the address to listen on')
        .default('127.0.0.1')
        .argParser(host),
    )
    .addOption(
      serverOption('--port <number>', 'the port to listen on; 0 picks a free one')
        .default(3000)
        .argParser(wholeNumber(0, 65535)),
    );
}

export function addServerOptions(command: Command): Command {
  const options = [
    dataOption(),
    serverOption('--public-url <url>', 'the address that clients use, behind a proxy').argParser(
      origin,
    ),
    serverOption(
      '--ovn-nb <remote>',
      'the northbound database: unix:PATH, tcp:HOST:PORT or ssl:HOST:PORT; for a cluster, all members, with commas',
    ).argParser(remote),
    serverOption(
      '--ovn-sb <remote>',
      'the southbound database; without it status stops at applied',
    ).argParser(remote),
    serverOption('--ovn-key <file>', 'our private key, for ssl: remotes'),
    serverOption('--ovn-certificate <file>', 'our certificate, for ssl: remotes'),
    serverOption('--ovn-ca <file>', "the certificate of OVN's authority, for ssl: remotes"),
    serverOption(
      '--ovn-overwrite [boolean]',
      'impose this database on an OVN that a newer one wrote',
    )
      .preset('true')
      .argParser(yesOrNo),
    serverOption('--ovn-share [boolean]', 'run beside another installation that this OVN holds')
      .preset('true')
      .argParser(yesOrNo),
    serverOption(
      '--mechanism-drivers <names>',
      'the drivers that bind interfaces, in order, with commas',
    )
      .default(DEFAULT_DRIVER_ORDER, DEFAULT_DRIVER_ORDER.join())
      .argParser(parseDriverOrder),
    serverOption(
      '--trusted-proxies <addresses>',
      'the proxies whose X-Forwarded-For is believed: addresses or networks, with commas',
    ).argParser(parseTrustedProxies),
    serverOption(
      '--metrics-token <secret>',
      'the bearer token for /metrics; prefer the variable, which ps does not show',
    ),
    serverOption('--activity-days <days>', 'how long to keep activity entries; 0 is for ever')
      .default(DEFAULT_ACTIVITY_DAYS)
      .argParser(wholeNumber(0, 36_500)),
    serverOption(
      '--traffic-log <destination>',
      "a file, or syslog://HOST:PORT, for the traffic that Neutron's logs select",
    ).argParser(parseTrafficLog),
    serverOption(
      '--shutdown-delay <seconds>',
      'how long to go on serving after a signal, while /readyz answers 503',
    )
      .default(0)
      .argParser(wholeNumber(0, 45)),
    serverOption('--log-level <level>', 'how much to log')
      .choices(['debug', 'info', 'warn', 'error'])
      .default('info'),
    ...LIMIT_NAMES.map((name) =>
      serverOption(`--max-${kebabCase(name)} <number>`, `the most ${LIMIT_MEANINGS[name]}`)
        .default(DEFAULT_LIMITS[name])
        .argParser(wholeNumber(1, 2 ** 31 - 1)),
    ),
  ];
  addListenOptions(command);
  for (const option of options) command.addOption(option);
  addOidcOptions(command);
  return command;
}

export function readSettings(
  options: ServerOptions & Parameters<typeof readOidcSettings>[0],
): Settings {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of LIMIT_NAMES) {
    limits[name] = options[`max${name.charAt(0).toUpperCase()}${name.slice(1)}`] ?? limits[name];
  }
  return {
    host: options.host,
    port: options.port,
    publicUrl: options.publicUrl,
    dataDir: path.resolve(options.data),
    databaseUrl: process.env.DATABASE_URL || undefined,
    adminPassword: process.env.PORTCULLIS_ADMIN_PASSWORD || undefined,
    ovn: readOvnSettings(options),
    driverOrder: options.mechanismDrivers,
    oidc: readOidcSettings(options),
    limits,
    logLevel: options.logLevel,
    trustedProxies: options.trustedProxies,
    metricsToken: options.metricsToken || undefined,
    activityDays: options.activityDays,
    trafficLog: options.trafficLog,
    shutdownDelaySeconds: options.shutdownDelay,
  };
}

function readOvnSettings(options: ServerOptions): OvnSettings | undefined {
  const { ovnNb, ovnSb, ovnKey: keyFile, ovnCertificate: certificateFile, ovnCa: caFile } = options;
  if (!ovnNb) {
    if (ovnSb) throw new Error('--ovn-sb needs --ovn-nb.');
    return undefined;
  }
  const tls =
    keyFile && certificateFile && caFile ? { keyFile, certificateFile, caFile } : undefined;
  if (!tls && /(^|,)\s*ssl:/.test(`${ovnNb},${ovnSb}`)) {
    throw new Error('An ssl: remote needs --ovn-key, --ovn-certificate and --ovn-ca.');
  }
  const { ovnOverwrite: overwrite = false, ovnShare: share } = options;
  return { northbound: ovnNb, southbound: ovnSb, tls, overwrite, share };
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** Node reads an empty host as "every address". */
function host(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text.trim();
}

function yesOrNo(text: string): boolean {
  if (/^(true|1|false|0|)$/i.test(text)) return /^(true|1)$/i.test(text);
  throw new InvalidArgumentError('It must be true or false.');
}

function origin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError('It must look like https://panel.example.org, with no path.');
}

function remote(text: string): string {
  try {
    parseRemotes(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

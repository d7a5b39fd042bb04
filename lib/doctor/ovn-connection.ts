import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';

import { readTls } from '@/lib/backends/ovn/enforcement';
import type { OvnSettings } from '@/lib/model/settings';
import {
  type DatabaseSpec,
  OvsdbClient,
  type OvsdbError,
  type OvsdbOptions,
  parseRemotes,
  type TlsOptions,
} from '@/lib/ovsdb';

import { type Check, fault, ok, warning, within } from './check';

const EXPIRY_NOTICE_MS = 30 * 24 * 3600_000;
const ROUNDS = 3;

const REMEDIES: Partial<Record<OvsdbError['code'], string>> = {
  'schema-mismatch': 'Upgrade OVN and its database schema. Portcullis is tested on OVN 23.03.',
  'unknown-database': 'See that --ovn-nb and --ovn-sb are not swapped: usually 6641 and 6642.',
  'not-leader': 'List every member of the cluster, with commas, and see that most of them are up.',
};
const REACH_IT =
  'See that its ovsdb-server is running and listens there, and with ssl: that each side trusts the other.';

export function checkTlsFiles(settings: OvnSettings): { check?: Check; tls?: TlsOptions } {
  const check = 'TLS files';
  try {
    const tls = readTls(settings);
    if (!tls) return {};
    createSecureContext(tls);
    const end = Date.parse(new X509Certificate(tls.cert).validTo);
    // Node takes any text for a list of authorities, and then trusts nobody.
    new X509Certificate(tls.ca);
    const day = new Date(end).toISOString().slice(0, 10);
    const renew = 'Have a new one signed, and restart the server.';
    if (end < Date.now())
      return { check: fault(check, `Our certificate expired on ${day}.`, renew) };
    const finding = `Our certificate matches its key, and expires on ${day}.`;
    const isSoon = end < Date.now() + EXPIRY_NOTICE_MS;
    return { tls, check: isSoon ? warning(check, finding, renew) : ok(check, finding) };
  } catch (error) {
    const mend =
      'Give --ovn-key, --ovn-certificate and --ovn-ca as readable PEM files, the first two a pair.';
    return { check: fault(check, `They cannot be used: ${(error as Error).message}`, mend) };
  }
}

/** Connects as the server does, which checks every table and column that it needs. */
export async function checkConnection<const D extends DatabaseSpec>(
  check: string,
  options: OvsdbOptions<D>,
  patienceMs: number,
): Promise<{ check: Check; client?: OvsdbClient<D> }> {
  const client = new OvsdbClient(options);
  // Every ovsdb-server describes its databases in this one.
  const tables = { Database: { name: 'string', schema: 'optional-string' } } as const;
  const server = new OvsdbClient({ ...options, database: '_Server', tables });
  const failures: OvsdbError[] = [];
  client.on('connect-failed', (failure) => failures.push(failure));
  try {
    const attempts = ROUNDS * parseRemotes(options.remote).length;
    await within(patienceMs, Promise.all([connect(client, attempts), connect(server, Infinity)]));
    const served = [...server.table('Database').values()];
    const schema = served.find(({ name }) => name === options.database)?.schema ?? '{}';
    const { version } = JSON.parse(schema) as { version?: string };
    return { client, check: ok(check, `Schema ${version} has every table and column needed.`) };
  } catch (error) {
    client.close();
    const causes = new Set(failures.map(({ message }) => message));
    const finding = [...causes].join('; ') || `${options.remote}: ${(error as Error).message}`;
    const mend = failures.map(({ code }) => REMEDIES[code]).find(Boolean) ?? REACH_IT;
    return { check: fault(check, finding, mend) };
  } finally {
    server.close();
  }
}

function connect<D extends DatabaseSpec>(client: OvsdbClient<D>, attempts: number): Promise<void> {
  return new Promise((resolve, reject) => {
    let failures = 0;
    client.on('ready', resolve);
    client.on('connect-failed', (reason) => void (++failures >= attempts && reject(reason)));
    client.start();
  });
}

import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { OvsdbClient, type DatabaseSpec, type OvsdbError, type OvsdbOptions } from '@/lib/ovsdb';
import { Server } from './server';

/** The tables of OVN's northbound schema that the tests use. */
export const TABLES = {
  NB_Global: { nb_cfg: 'integer', ssl: 'optional-uuid', connections: 'uuid-set' },
  Connection: { target: 'string', inactivity_probe: 'optional-integer' },
  Address_Set: { name: 'string', addresses: 'string-set', external_ids: 'map' },
  Port_Group: { name: 'string', acls: 'uuid-set' },
  ACL: {
    name: 'optional-string',
    priority: 'integer',
    direction: 'string',
    action: 'string',
    log: 'boolean',
  },
} as const;

export type Client = OvsdbClient<typeof TABLES>;
export type Options = Partial<OvsdbOptions<typeof TABLES>>;

export const ACL = { direction: 'to-lport', action: 'drop' };

/** Starts a client that is closed when the test ends. */
export function startWith<D extends DatabaseSpec>(options: OvsdbOptions<D>) {
  const client = new OvsdbClient(options);
  onTestFinished(() => client.close());
  client.start();
  return client;
}

export function start(remote: string, options: Options = {}): Client {
  return startWith({ remote, database: 'OVN_Northbound', tables: TABLES, ...options });
}

export function nextReady(client: Client) {
  return new Promise<void>((resolve) => client.once('ready', resolve));
}

export function nextError<D extends DatabaseSpec>(
  client: OvsdbClient<D>,
  event: 'disconnected' | 'connect-failed',
) {
  return new Promise<OvsdbError>((resolve) => client.once(event, resolve));
}

export async function connect(remote: string, options?: Options) {
  const client = start(remote, options);
  await nextReady(client);
  return client;
}

/** A new standalone server, and a client that is ready. */
export async function setUp(options?: Options) {
  const server = await Server.standalone();
  const client = await connect(server.remote, options);
  return { server, client, ops: client.ops };
}

export async function addSet(client: Client, name: string) {
  const uuid = randomUUID();
  await client.transact([client.ops.insert('Address_Set', uuid, { name })]);
  return uuid;
}

export function setNames(client: Client) {
  return [...client.table('Address_Set').values()].map(({ name }) => name).sort();
}

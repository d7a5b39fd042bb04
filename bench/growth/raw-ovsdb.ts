import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';

import { NORTHBOUND_TABLES, WRITTEN_TABLES } from '@/lib/backends/ovn/northbound';
import type { Lab } from '@/lib/lab';
import { Framer } from '@/lib/ovsdb/framer';

import { times } from '../support/seed';

type WireRow = Record<string, unknown> & { _uuid: ['uuid', string] };
type Result = { rows?: WireRow[]; error?: string };

const INTERFACES_PER_CHASSIS = 50;

export function transaction(database: 'Northbound' | 'Southbound', operations: object[]): Buffer {
  const params = [`OVN_${database}`, ...operations];
  return Buffer.from(JSON.stringify({ id: 1, method: 'transact', params }));
}

/** Sends a finished request over a bare socket, with no monitor, and gives its results. */
export async function send(remote: string, request: Buffer): Promise<Result[]> {
  const socket = connect(remote.replace('unix:', ''));
  const framer = new Framer();
  socket.write(request);
  for await (const chunk of socket) {
    const [reply] = framer.push(chunk) as { result: Result[] }[];
    if (!reply) continue;
    assert.equal(
      reply.result.find((result) => result?.error),
      undefined,
    );
    return reply.result;
  }
  throw new Error(`${remote} hung up before it replied.`);
}

async function select(lab: Lab, table: string, columns: string[]): Promise<WireRow[]> {
  const operation = { op: 'select', table, where: [], columns: ['_uuid', ...columns] };
  const [result] = await send(lab.northbound, transaction('Northbound', [operation]));
  return result?.rows ?? [];
}

/** The inserts that would make the northbound database's rows again. Empty columns are left out. */
export async function insertsOfNorthbound(lab: Lab): Promise<object[]> {
  const isEmpty = (value: unknown): boolean =>
    value === '' || (Array.isArray(value) && value[1].length === 0);
  const inserts: object[] = [];
  for (const table of WRITTEN_TABLES) {
    // Those with a question mark are missing from the lab's OVN, and we leave them empty.
    const common = Object.entries(NORTHBOUND_TABLES[table]).filter(
      ([, type]) => !type.endsWith('?'),
    );
    const rows = await select(
      lab,
      table,
      common.map(([name]) => name),
    );
    for (const { _uuid, ...columns } of rows) {
      const row = Object.fromEntries(Object.entries(columns).filter(([, v]) => !isEmpty(v)));
      inserts.push({ op: 'insert', table, uuid: _uuid[1], row });
    }
  }
  return inserts;
}

/** Puts every switch port on a chassis, as northd and the chassis would, for statuses to weigh. */
export async function bindEveryPort(lab: Lab): Promise<void> {
  const ports = await select(lab, 'Logical_Switch_Port', ['name']);
  const operations: object[] = [];
  const insert = (table: string, row: object): ['uuid', string] => {
    const uuid = randomUUID();
    operations.push({ op: 'insert', table, uuid, row });
    return ['uuid', uuid];
  };
  const datapath = insert('Datapath_Binding', { tunnel_key: 1 });
  const hosts = times(Math.ceil(ports.length / INTERFACES_PER_CHASSIS), (at) => {
    const name = `chassis-${at}`;
    const encaps = insert('Encap', { type: 'geneve', ip: `127.0.2.${at}`, chassis_name: name });
    const chassis = insert('Chassis', { name, hostname: name, encaps });
    insert('Chassis_Private', { name, chassis });
    return chassis;
  });
  for (const [at, { name }] of ports.entries()) {
    const chassis = hosts[at % hosts.length];
    insert('Port_Binding', { logical_port: name, tunnel_key: at + 1, datapath, chassis, up: true });
  }
  await send(lab.southbound, transaction('Southbound', operations));
}

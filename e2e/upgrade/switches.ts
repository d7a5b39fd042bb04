import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import type { Lab } from '@/lib/lab';

import type { Json } from '../support/client';
import { BRIDGES } from './site';

// What a release left in OVN and on the bridges: read from one lab, and put into another.

const NORTHBOUND = 'OVN_Northbound';
const TABLES = 'ACL Address_Set DHCP_Options Logical_Switch Logical_Switch_Port Port_Group'.split(
  ' ',
);

async function transact(lab: Lab, operations: object[]): Promise<Json[]> {
  const request = JSON.stringify([NORTHBOUND, ...operations]);
  const results = JSON.parse(await lab.run('ovsdb-client', 'transact', lab.northbound, request));
  const failure = results.find((result: Json) => result?.error);
  if (failure) throw new Error(JSON.stringify(failure));
  return results;
}

/** Gives the operations that would make the same rows. */
export async function readNorthbound(lab: Lab): Promise<object[]> {
  const select = (table: string) => ({ op: 'select', table, where: [] });
  const [global, ...found] = await transact(lab, ['NB_Global', ...TABLES].map(select));
  const { nb_cfg, external_ids } = global.rows[0];
  const isSet = ([, value]: [string, Json]) => !Array.isArray(value) || value[1].length > 0;
  return [
    { op: 'update', table: 'NB_Global', where: [], row: { nb_cfg, external_ids } },
    ...found.flatMap(({ rows }, index) =>
      rows.map(({ _uuid: [, uuid], _version, up, ...columns }: Json) => {
        const row = Object.fromEntries(Object.entries(columns).filter(isSet));
        return { op: 'insert', table: TABLES[index], uuid, row };
      }),
    ),
  ];
}

export async function writeNorthbound(lab: Lab, operations: object[]) {
  await transact(lab, operations);
}

export function readBridges(lab: Lab) {
  return Promise.all(
    Object.keys(BRIDGES).map(async (name) => {
      const lines = async (...command: [string, ...string[]]) =>
        (await lab.run(...command))
          .split('\n')
          .map((line) => line.trim())
          .filter(Boolean);
      const ports = await lab.run('ovs-ofctl', 'dump-ports-desc', name);
      return {
        name,
        externalIds: (await lab.vsctl('get', 'Bridge', name, 'external_ids')).trim(),
        unflooded: [...ports.matchAll(/\((\S+)\): .*\n\s+config:.*NO_FLOOD/g)].map(
          ([, tap]) => tap!,
        ),
        flows: await lines(
          'ovs-ofctl',
          '-O',
          'OpenFlow14',
          '--no-stats',
          '--no-names',
          'dump-flows',
          name,
        ),
      };
    }),
  );
}

export async function writeBridges(lab: Lab, bridges: Awaited<ReturnType<typeof readBridges>>) {
  for (const { name, externalIds, unflooded, flows } of bridges) {
    const file = join(lab.dir, `${name}.flows`);
    await writeFile(file, flows.join('\n'));
    await lab.vsctl('set', 'Bridge', name, `external_ids=${externalIds}`);
    for (const tap of unflooded) await lab.run('ovs-ofctl', 'mod-port', name, tap, 'no-flood');
    await lab.run('ovs-ofctl', '-O', 'OpenFlow14', '--bundle', 'replace-flows', name, file);
  }
  // What the bridges learned while they had no guards.
  await lab.appctl('fdb/flush');
}

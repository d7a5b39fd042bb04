import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { times } from '@/bench/support/seed';

import { tryApply } from '../import/support';
import { type Client, outcome } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

const APPLIES = 10;

/** Both states admit 5432 from the same prefix, through groups that the other state does not have. */
const stateOf = (side: string) => `
{apiVersion: portcullis/v1, kind: PortGroup, metadata: {name: ports-${side}}, spec: {ports: [5432]}}
---
{apiVersion: portcullis/v1, kind: AddressGroup, metadata: {name: peers-${side}}, spec: {addresses: [192.0.2.0/24]}}
---
{apiVersion: portcullis/v1, kind: SecurityGroup, metadata: {name: db},
  spec: {ingress: [{protocol: tcp, portGroup: ports-${side}, addressGroup: peers-${side}}]}}`;

describe.each(DATABASES)('on %s', (database) => {
  let server: TestServer;
  let member: Client;

  beforeAll(async () => {
    server = await startTestServer({ database });
    member = await server.admin.addAccount();
  });
  afterAll(() => server?.stop());

  test('every read during applies that prune is of one state', async () => {
    const apply = async (side: string) =>
      expect(outcome(await tryApply(member, stateOf(side), { set: 'db', prune: true }))).toBe(
        '200',
      );
    await apply('a');
    const [group] = await member.list('security_group', 'name=db');
    const network = await member.create('network');
    await member.create('subnet', { network_id: network.id, cidr: '10.0.0.0/24', ip_version: 4 });
    await member.create('port', { network_id: network.id, security_groups: [group.id] });

    let isApplying = true;
    const answers = new Set<string>();
    const ask = async () => {
      do {
        const reply = await member.call('GET', '/api/v1/who-can-reach?protocol=tcp&ports=5432');
        answers.add(`${reply.status} ${JSON.stringify(reply.body).includes('peers-')}`);
      } while (isApplying);
    };
    const applyAll = async () => {
      for (let turn = 0; turn < APPLIES; turn++) await apply(turn % 2 ? 'a' : 'b');
    };
    await Promise.all([applyAll().finally(() => (isApplying = false)), ...times(3, ask)]);
    expect([...answers]).toEqual(['200 true']);
  });
});

import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { viewReachability } from '@/lib/views/reachability';

import { type Client, type Json, outcome, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let member: Client;
const ids: Record<string, string> = {};

beforeAll(async () => {
  server = await startTestServer();
  member = await server.admin.addAccount();
  for (const name of ['web', 'db', 'locked', 'empty', 'dark']) {
    ids[name] = (await member.create('security_group', { name })).id;
  }
  const network = await member.createNetwork('10.0.0.0/24');
  const add = (name: string, host: number, attributes: object) =>
    member.create('port', {
      name,
      network_id: network.id,
      fixed_ips: [{ ip_address: `10.0.0.${host}` }],
      ...attributes,
    });
  await add('web-1', 11, { security_groups: [ids.web] });
  await add('web-2', 12, { security_groups: [ids.web] });
  await add('db-1', 31, { security_groups: [ids.db] });
  await add('db-off', 32, { security_groups: [ids.db], admin_state_up: false });
  await add('locked-1', 41, { security_groups: [ids.locked] });
  await add('router', 51, { security_groups: [], port_security_enabled: false });

  const down = await member.createNetwork('10.0.1.0/24');
  await member.create('port', { network_id: down.id, security_groups: [ids.dark] });
  await member.update('network', down.id, { admin_state_up: false });

  for (const rule of await member.list('security_group_rule', `security_group_id=${ids.locked}`)) {
    await member.delete('security_group_rule', rule.id);
  }
  await member.addRule(ids.web!, range(443));
  await member.addRule(ids.web!, { ...range(22), remote_ip_prefix: '192.0.2.0/24' });
  await member.addRule(ids.db!, { ...range(5432), remote_group_id: ids.web });
  await member.addRule(ids.db!, { ...range([5000, 6000]), remote_ip_prefix: '10.0.0.11/32' });
  await member.addRule(ids.empty!, range(5432));
  await member.addRule(ids.dark!, range(5432));
});
afterAll(() => server?.stop());

describe('reachability', () => {
  const get = (query = '') => member.ok('GET', `/api/v1/reachability?${query}`);

  it('counts both sides, and tells all members from some', async () => {
    const { parties, cells } = await get();
    expect(parties.map((party: Json) => `${party.name} ${party.member_count}`)).toEqual([
      'Internet 0',
      'Port security off, or monitor mode 1',
      'db 1',
      'locked 1',
      'web 2',
    ]);
    const at = (from: string, to: string) => {
      const cell = cells.find(
        (one: Json) => one.from === (ids[from] ?? from) && one.to === (ids[to] ?? to),
      );
      return cell && [cell.all?.text, cell.some?.text];
    };
    expect(at('web', 'db')).toEqual(['TCP 5432', 'TCP 5000-5431, 5433-6000']);
    expect(at('internet', 'web')).toEqual(['TCP 443', 'TCP 22']);
    expect(at('unfiltered', 'db')).toEqual([undefined, 'TCP 5000-6000']);
    expect(at('db', 'internet')).toEqual(['all traffic', undefined]);
    expect([at('locked', 'web'), at('internet', 'db'), at('db', 'db')]).toEqual(
      Array(3).fill(undefined),
    );
  });

  it('names a rule that the other side makes useless', async () => {
    expect((await get(`from=${ids.locked}&to=${ids.web}`)).rules).toMatchObject({
      egress: [],
      ingress: [{ text: 'Allow TCP 443 from anywhere over IPv4', matched: false }],
    });
  });

  it('filters by name and family, and refuses an unknown party', async () => {
    const names = async (query: string) =>
      (await get(query)).parties.slice(2).map(({ name }: Json) => name);
    expect(await names('q=WE,db')).toEqual(['db', 'web']);
    expect(await names('ethertype=IPv6')).toEqual([]);
    expect(
      outcome(await member.call('GET', `/api/v1/reachability?from=internet&to=${ids.empty}`)),
    ).toBe('404 HTTPNotFound');
  });

  it.each([
    ['matrixGroups', 3, 'up to 2 groups; this one has 3'],
    ['matrixPeers', 5, 'up to 4 interfaces that the rules tell apart; this one has 5'],
  ])('refuses to draw past %s, until a filter narrows it', async (limit, needed, message) => {
    const draw = (most: number, q = '') =>
      server.runtime.read({ ...member.account, role: 'member' }, (read) =>
        viewReachability({ ...read, limits: { ...read.limits, [limit]: most } }, { family: 4, q }),
      );
    expect((await draw(needed)).parties).toHaveLength(5);
    await expect(draw(needed - 1)).rejects.toThrow(message);
    expect((await draw(needed - 1, 'web,db')).parties).toHaveLength(4);
  });
});

describe('who can reach', () => {
  const ask = (query: string, client = member) =>
    client.ok('GET', `/api/v1/who-can-reach?${query}`);
  const namesOf = ({ interfaces }: Json) => interfaces.map(({ name }: Json) => name);

  it('answers by source and by running interface', async () => {
    const answer = await ask('ports=postgres');
    expect(answer.sources).toMatchObject([
      { prefix: '10.0.0.11/32', rules: [{ ports: [range(5432)], security_group_id: ids.db }] },
      { kind: 'group', name: 'web', rules: [{ protocols: ['tcp'] }] },
    ]);
    expect(namesOf(answer)).toEqual(['router', 'db-1']);
    expect(namesOf(await ask('ports=5432', server.admin))).toEqual(['router', 'db-1']);
    expect(namesOf(await ask('ports=5432', await server.admin.addAccount()))).toEqual([]);
  });

  it('narrows by protocol and source', async () => {
    expect((await ask('ports=5432&protocol=udp')).sources).toEqual([]);
    expect((await ask('ports=5432&source=10.0.0.12')).sources).toMatchObject([{ name: 'web' }]);
    expect((await ask('ports=22&source=192.0.0.0/16')).sources).toMatchObject([
      { rules: [{ source_match: 'part' }] },
    ]);
  });

  it.each(['', 'ports=0', 'ports=22&ports=23', 'ports=22&source=x', 'ports=22&proto=udp'])(
    'refuses "%s"',
    async (query) => {
      expect((await member.call('GET', `/api/v1/who-can-reach?${query}`)).status).toBe(400);
    },
  );
});

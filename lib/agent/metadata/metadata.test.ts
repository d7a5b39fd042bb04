import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { portPolicySchema } from '@/lib/formats/port-security';

import type { Outcome } from '../reconciler';
import type { ObjectState } from '../types';
import { Allowances, GUEST_LIMITS } from './allowances';
import { answer } from './answer';
import { Callers } from './callers';
import { VERSIONS } from './tree';
import { metadataWarnings } from './warnings';

const [A, B] = ['10.42.1.10', '10.42.1.11'];
const TOKEN = 'x-aws-ec2-metadata-token';
const TTL = `${TOKEN}-ttl-seconds`;
const ID = '/latest/meta-data/instance-id';

function vm(name: string, policy: object, rest: object = {}, state: ObjectState = 'enforced') {
  const parsed = portPolicySchema.parse({ allowedMac: '52:54:00:00:00:01', ...policy });
  const guard = { kind: 'filter', policy: parsed } as const;
  const place = { origin: 'local', id: 0xc000, bridge: 'br0', port: { tap: name } } as const;
  return { object: { ...place, name, uid: name, guard, ...rest }, state };
}

const [a, b] = [vm('a', { allowedIps: [A] }), vm('b', { allowedIps: [B] })];

function service({ vms = [a, b], requiresTokens = false, now = 1_000_000 } = {}) {
  const callers = new Callers(vms);
  const ask = (peer: string, url: string, headers = {}, method = 'GET') => {
    const caller = callers.find('br0', peer);
    return answer({ method, url, headers }, { caller, requiresTokens, now, tokenKey: 'key' });
  };
  const mint = (peer: string, ttl?: string, headers = {}) =>
    ask(peer, '/latest/api/token', { [TTL]: ttl, ...headers }, 'PUT');
  return { ask, mint, read: (peer: string, token: unknown) => ask(peer, ID, { [TOKEN]: token }) };
}

describe('reading', () => {
  const { ask } = service();

  test.each(VERSIONS)('version %s gives the id, with no newline', (version) => {
    expect(ask(A, `/${version}/meta-data/instance-id`)).toEqual({ status: 200, body: 'a' });
  });

  test('X-Forwarded-For is ignored', () => {
    expect(ask(A, ID, { 'x-forwarded-for': B }).body).toBe('a');
  });

  test('an unknown caller gets 403, whatever it asks', () => {
    for (const method of ['GET', 'PUT', 'POST']) {
      expect(ask('10.42.1.99', '/latest/api/token', {}, method).status).toBe(403);
    }
  });

  test('other methods get 405, and other paths 404', () => {
    expect(ask(A, ID, {}, 'HEAD').status).toBe(200);
    expect(ask(A, ID, {}, 'POST')).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
    expect(ask(A, '/latest/api/token').status).toBe(405);
    for (const path of ['/1999-01-01/', '/latest/constructor', '/__proto__', `${ID}/length`]) {
      expect(ask(A, path).status).toBe(404);
    }
  });

  test('what a VM lacks is not listed, and all that is listed answers', () => {
    const walk = (path: string): string[] => {
      const { status, body } = ask(A, path);
      expect(status, path).toBe(200);
      const names = path.endsWith('/') ? String(body).split('\n') : [];
      return [path, ...names.flatMap((name) => walk(path + name))];
    };
    const paths = walk('/latest/');
    expect(paths).toContain('/latest/dynamic/instance-identity/document');
    expect(paths.join()).not.toMatch(/public-keys|user-data|placement/);
    expect(ask(A, '/latest/user-data').status).toBe(404);
    expect(ask(A, '/latest/meta-data/local-hostname').body).toBe('ip-10-42-1-10');
  });
});

describe('tokens', () => {
  const { ask, mint, read } = service();
  const token = mint(A, '60', { 'x-forwarded-for': B }).body as string;

  test.each(['1', '21600'])('a TTL of %s is granted, and echoed', (ttl) => {
    expect(mint(A, ttl)).toMatchObject({ status: 200, headers: { [TTL]: ttl } });
  });

  test.each([undefined, '', '0', '-1', '21601', '1.5', 'abc', '1e3'])(
    'a TTL of %s is 400',
    (ttl) => {
      expect(mint(A, ttl).status).toBe(400);
    },
  );

  test('a dated path mints none', () => {
    expect(ask(A, '/2021-03-23/api/token', { [TTL]: '60' }, 'PUT').status).toBe(403);
  });

  test('one is good only for the VM that it was minted for', () => {
    expect(read(A, token).status).toBe(200);
    expect([read(B, token), read(A, 'made-up'), read(A, '')].map((at) => at.status)).toEqual([
      401, 401, 401,
    ]);
  });

  test('no altered token is good', () => {
    const place = fc.nat(token.length);
    fc.assert(
      fc.property(place, fc.nat(2), fc.string({ unit: 'binary', maxLength: 2 }), (at, cut, put) => {
        const altered = token.slice(0, at) + put + token.slice(at + cut);
        expect(read(A, altered).status).toBe(altered === token ? 200 : 401);
      }),
    );
  });

  test('one is dead once its age reaches the TTL', () => {
    expect(service({ now: 1_059_999 }).read(A, token).status).toBe(200);
    expect(service({ now: 1_060_000 }).read(A, token).status).toBe(401);
  });

  test('a later VM of the same name and address does not inherit one', () => {
    const { read } = service({ vms: [vm('a', { allowedIps: [A] }, { uid: 'later' })] });
    expect(read(A, token).status).toBe(401);
  });

  test('where they are required, the token is judged before the path', () => {
    const { ask } = service({ requiresTokens: true });
    const statuses = (headers: object) =>
      [ID, '/latest/no'].map((at) => ask(A, at, headers).status);
    expect(statuses({})).toEqual([401, 401]);
    expect(statuses({ [TOKEN]: token })).toEqual([200, 404]);
  });
});

describe('callers', () => {
  const who = (vms: (typeof a)[], peer: string, bridge = 'br0') =>
    new Callers(vms).find(bridge, peer)?.instance.id;
  const pair = { allowedIps: [B], addressPairs: [{ mac: '52:54:00:00:00:02', ip: A }] };

  test('are known by bridge and address, in either family', () => {
    const twin = vm('twin', { allowedIps: [A], allowedIp6: ['fd00::a'] }, { bridge: 'br1' });
    expect(who([a, twin], `::ffff:${A}`)).toBe('a');
    expect([who([a, twin], A, 'br1'), who([a, twin], 'fd00::a', 'br1')]).toEqual(['twin', 'twin']);
    expect(who([a, twin], A, 'br2')).toBeUndefined();
  });

  test.each(['waiting', 'failed', 'overridden'] as const)('a %s pin names nobody', (state) => {
    expect(who([vm('a', { allowedIps: [A] }, {}, state)], A)).toBeUndefined();
  });

  test.each([
    ['a wider prefix', vm('b', { allowedIps: ['10.42.1.0/24'] })],
    ['an address pair', vm('b', pair)],
    ['a pin that is waiting', vm('b', { allowedIps: [A] }, {}, 'waiting')],
  ])('%s names nobody, and makes the address ambiguous', (_, rival) => {
    expect([who([rival], A), who([a, rival], A), who([rival, a], A)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test("one guest's noise leaves another's allowance whole", () => {
  let now = 0;
  const allowances = new Allowances(() => now);
  const granted = (take: () => unknown) => Array.from({ length: 1000 }, take).filter(Boolean);
  const open = granted(() => allowances.connect('noisy')) as (() => void)[];
  expect(open).toHaveLength(GUEST_LIMITS.connections);
  expect(granted(() => allowances.takeTurn('noisy'))).toHaveLength(
    GUEST_LIMITS.turnsAtOnce - open.length,
  );
  expect(allowances.connect('quiet')).toBeDefined();

  // However much was refused, it is forgiven after a minute.
  for (let round = 0; round < 5; round++) granted(() => allowances.takeTurn('noisy'));
  now += 61_000;
  expect(granted(() => allowances.takeTurn('noisy'))).toHaveLength(GUEST_LIMITS.turnsPerSecond);
  now += 60_000;
  allowances.sweep();
  expect(allowances.connect('noisy')).toBeUndefined();
  open[0]!();
  expect(allowances.connect('noisy')).toBeDefined();
});

test('a guest is reported as not served even if its address of the other family is its own', () => {
  const dual = vm('a', { allowedIps: [A], allowedIp6: ['fd00::a'] });
  const placements = [dual, vm('b', { allowedIps: [B, '0.0.0.0/0'] })].map((at) => ({
    ...at,
    policy: at.object.guard.policy,
  }));
  const outcome = { placements, status: { bridges: [{ name: 'br0', ports: [] }] } };
  const warningsAt = (address: string) =>
    metadataWarnings(
      [{ bridge: 'br0', address, port: 80 }],
      outcome as unknown as Outcome,
      new Callers(placements),
    );
  expect(warningsAt('10.42.1.254')).toEqual([expect.stringContaining('a is not served over IPv4')]);
  expect(warningsAt('fd00::fe')).toEqual([]);
});

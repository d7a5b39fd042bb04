import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRemotes } from './remote';

test('parses a list of mixed remotes', () => {
  expect(parseRemotes('unix:/run/a:b.sock, tcp:db-1.example:6641,ssl:[::1]:6642')).toMatchObject([
    { transport: 'unix', path: '/run/a:b.sock' },
    { transport: 'tcp', host: 'db-1.example', port: 6641 },
    { transport: 'ssl', host: '::1', port: 6642 },
  ]);
});

test('keeps any address and port', () => {
  const ports = fc.integer({ min: 1, max: 65535 });
  fc.assert(
    fc.property(fc.oneof(fc.ipV4(), fc.ipV6(), fc.domain()), ports, (host, port) => {
      const text = `tcp:${host.includes(':') ? `[${host}]` : host}:${port}`;
      expect(parseRemotes(text)).toEqual([{ text, transport: 'tcp', host, port }]);
    }),
  );
});

test.each([
  ['', 'expected unix:PATH'],
  ['/run/db.sock', 'expected unix:PATH'],
  ['ptcp:6641', 'expected unix:PATH'],
  ['tcp:db', 'expected unix:PATH'],
  ['tcp:db:1,', 'expected unix:PATH'],
  ['tcp:::1:6641', 'IPv6 in brackets'],
  ['unix:', 'expected a path'],
  ['tcp:[db]:6641', 'brackets must hold an IPv6 address'],
  ['tcp:db:0', 'from 1 to 65535'],
  ['ssl:db:65536', 'from 1 to 65535'],
])('refuses %j', (text, reason) => {
  expect(() => parseRemotes(text)).toThrow(reason);
});

import { expect, it } from 'vitest';

import { outageBehind } from './outage';

const failure = (message: string, fields: object) => Object.assign(new Error(message), fields);
const refused = failure('connect ECONNREFUSED', { code: 'ECONNREFUSED', syscall: 'connect' });

it.each([
  ['a refused connection', refused],
  [
    'a broken pipe, of which Prisma keeps only the code',
    failure('write EPIPE', { name: 'PrismaClientKnownRequestError', code: 'EPIPE' }),
  ],
  ['a server that is starting', failure('the database system is starting up', { code: '57P03' })],
])('takes %s for an outage', (_, error) => {
  expect(outageBehind(error)?.status).toBe(503);
});

it.each([
  ['a broken constraint', failure('duplicate key', { code: '23505' })],
  ['a client that hung up', failure('aborted', { code: 'ECONNRESET' })],
  ['another server that is down', new TypeError('fetch failed', { cause: refused })],
  ['a missing file', failure('no such file', { code: 'ENOENT', syscall: 'open' })],
  ['a thrown null', null],
])('does not blame the database for %s', (_, error) => {
  expect(outageBehind(error)).toBeUndefined();
});

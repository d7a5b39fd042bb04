import { expect, test } from 'vitest';

import { hashPassword, passwordMatches } from './passwords';

test('a hash is salted, and admits only its own password', async () => {
  const [one, other] = await Promise.all([
    hashPassword('open sesame'),
    hashPassword('open sesame'),
  ]);
  expect(one).toMatch(/^scrypt\$/);
  expect(one).not.toBe(other);
  expect(await passwordMatches('open sesame', one)).toBe(true);
  expect(await passwordMatches('Open sesame', one)).toBe(false);
});

test('an accent matches whether it is composed or not', async () => {
  expect(await passwordMatches('cafe\u0301', await hashPassword('caf\u00e9'))).toBe(true);
});

test.each([null, 'plain', 'scrypt$16$8$1$00$'])('the hash %s admits nothing', async (hash) => {
  expect(await passwordMatches('plain', hash)).toBe(false);
});

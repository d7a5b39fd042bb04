import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';

import { addOidcOptions, readOidcSettings } from './oidc-options';

const CLIENT = '--oidc-issuer https://id.example.org --oidc-client-id panel --oidc-client-secret s';

function read(flags: string) {
  const command = addOidcOptions(new Command()).exitOverride();
  return readOidcSettings(command.parse(flags.split(' ').filter(Boolean), { from: 'user' }).opts());
}

afterEach(() => vi.unstubAllEnvs());

test('OIDC is off unless asked for', () => {
  expect(read('')).toBeUndefined();
});

test('mappings come from repeated flags or from one variable', () => {
  const expected = [
    { group: 'cn=web,ou=teams', projectName: 'shop', role: 'member' },
    { group: 'audit', projectName: 'shop', role: 'reader' },
  ];
  const flags = '--oidc-map cn=web,ou=teams=shop:member --oidc-map audit=shop:reader';
  expect(read(`${CLIENT} ${flags}`)?.mappings).toEqual(expected);
  vi.stubEnv('PORTCULLIS_OIDC_MAP', 'cn=web,ou=teams=shop:member; audit=shop:reader');
  expect(read(CLIENT)?.mappings).toEqual(expected);
});

test.each([
  ['--oidc-client-id panel', 'needs all of'],
  [CLIENT, 'Nobody could sign in'],
  [`${CLIENT} --oidc-map ops=shop:admin`, 'Use --oidc-admin-group'],
  [`${CLIENT} --oidc-map ops`, 'takes GROUP=PROJECT:member'],
  [`${CLIENT} --oidc-scopes profile`, 'must include openid'],
  [`${CLIENT} --oidc-issuer http://id.example.org`, 'must be an https URL'],
])('refuses %s', (flags, message) => {
  expect(() => read(flags)).toThrow(message);
});

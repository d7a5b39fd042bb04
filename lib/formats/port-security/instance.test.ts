import fc from 'fast-check';
import { expect, test } from 'vitest';

import { checkValue, readDocuments } from '../documents';
import {
  fromBase64,
  hideUserData,
  manifestInstanceSchema as schema,
  restoreUserData,
  toBase64,
} from './instance';

test('any bytes come through, also when the manifest is shown and applied again', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1 }), (bytes) => {
      const wrapped = toBase64(bytes).replace(/.{8}/g, '$&\n');
      const instance = schema.parse({ hostname: 'a', userDataBase64: wrapped });
      expect(fromBase64(instance.userDataBase64!)).toEqual(bytes);
      const shown = hideUserData({ instance }).instance;
      expect(shown).toEqual({ hostname: 'a', keepUserData: true });
      expect(restoreUserData(schema.parse(shown), instance)).toEqual(instance);
    }),
  );
});

test('text is stored as UTF-8, up to the limit', () => {
  const { userDataBase64 } = schema.parse({ userData: 'é'.repeat(8192) });
  expect(Buffer.from(userDataBase64!, 'base64').toString()).toBe('é'.repeat(8192));
});

test.each([
  [{ userData: `secret${'é'.repeat(8190)}` }, /16384 bytes/],
  [{ userDataBase64: btoa('secret'.padEnd(16_385)) }, /16384 bytes/],
  [{ userDataBase64: 'secret!' }, /not base64/],
  [{ userData: 'secret', keepUserData: true }, /only one/],
  [{ sshKeys: ['-----BEGIN OPENSSH PRIVATE KEY-----\nsecret'] }, /private key/],
  [{ sshKeys: ['ssh-rsa AAAA secret\nssh-rsa AAAA b'] }, /one public key/],
  [{ hostname: 'secret\n' }, /host name/],
  [{ id: '../secret' }, /letters/],
])('bad input %# is refused, and not quoted', (given, cause) => {
  const said = JSON.stringify(checkValue(schema, given));
  expect(said).toMatch(cause);
  expect(said).not.toContain('secret');
});

test('a syntax error does not quote user data either', () => {
  const read = () => readDocuments('a.yaml', 'userData: | echo secret\n');
  expect(read).toThrow(/a\.yaml:1: .*Not a YAML token$/);
});

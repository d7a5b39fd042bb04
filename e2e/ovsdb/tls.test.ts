import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSet, connect, nextError, setNames, start } from './fixture';
import { run, Server, tempDir } from './server';

test('works with ovs-pki certificates, and verifies them both ways', async () => {
  const dir = tempDir();
  const pki = (...args: string[]) =>
    run('ovs-pki', [`--dir=${dir}/pki`, `--log=${dir}/log`, '--batch', ...args], { cwd: dir });
  const read = (file: string) => readFileSync(join(dir, file));
  // ovs-pki keeps two authorities. Here each signs one side.
  await pki('init');
  await pki('req+sign', 'server', 'controller');
  await pki('req+sign', 'client', 'switch');
  const server = await Server.standalone(
    '--remote=pssl:0:127.0.0.1',
    `--private-key=${dir}/server-privkey.pem`,
    `--certificate=${dir}/server-cert.pem`,
    `--ca-cert=${dir}/pki/switchca/cacert.pem`,
  );
  const remote = `ssl:127.0.0.1:${await server.port()}`;
  const tls = {
    key: read('client-privkey.pem'),
    cert: read('client-cert.pem'),
    ca: read('pki/controllerca/cacert.pem'),
  };

  const client = await connect(remote, { tls });
  await addSet(client, 'secret');
  expect(setNames(client)).toEqual(['secret']);

  const doubter = start(remote, { tls: { ...tls, ca: read('pki/switchca/cacert.pem') } });
  expect(await nextError(doubter, 'connect-failed')).toMatchObject({
    code: 'connection-failed',
    message: expect.stringContaining('certificate'),
  });

  const stranger = start(remote, {
    tls: { ...tls, key: read('server-privkey.pem'), cert: read('server-cert.pem') },
  });
  await nextError(stranger, 'connect-failed');
  expect(stranger.table('Address_Set').size).toBe(0);

  expect(() => start(remote)).toThrow('needs a private key, a certificate and a CA certificate');
  expect(() => start(remote, { tls: { ...tls, ca: '' } })).toThrow('needs a private key');
  expect(() => start(remote, { tls: { ...tls, key: 'client.pem' } })).toThrow('Cannot use the TLS');
});

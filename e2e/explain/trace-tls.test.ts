import { copyFile } from 'node:fs/promises';

import { expect, onTestFinished, test } from 'vitest';

import { ovnTracer } from '@/lib/backends/ovn/tracer';
import { startLab } from '@/lib/lab';
import { storedPrefix } from '@/lib/policy/prefix';

import { run, Server, tempDir } from '../ovsdb/server';

test('a trace goes over TLS, and passes over a member that is down', async () => {
  const [dir, lab, mac] = [tempDir(), await startLab(), '02:00:00:00:00:05'];
  onTestFinished(() => lab.stop());
  const commands = `ls-add s -- lsp-add s vm -- lsp-set-addresses vm ${mac} -- acl-add s to-lport 1 tcp.dst==22 drop`;
  await lab.nbctl('--wait=sb', ...commands.split(' '));
  await copyFile(`${lab.dir}/sb.db`, `${dir}/sb.db`);

  const pki = (...args: string[]) =>
    run('ovs-pki', [`--dir=${dir}/pki`, `--log=${dir}/log`, '--batch', ...args], { cwd: dir });
  await pki('init');
  await pki('req+sign', 'both', 'switch');
  const tls = {
    keyFile: `${dir}/both-privkey.pem`,
    certificateFile: `${dir}/both-cert.pem`,
    caFile: `${dir}/pki/switchca/cacert.pem`,
  };
  const server = await Server.standalone(
    '--remote=pssl:0:127.0.0.1',
    `--private-key=${tls.keyFile}`,
    `--certificate=${tls.certificateFile}`,
    `--ca-cert=${tls.caFile}`,
    `${dir}/sb.db`,
  );

  const southbound = `unix:${dir}/down.sock,ssl:127.0.0.1:${await server.port()}`;
  const tracer = ovnTracer(
    { northbound: lab.northbound, southbound, tls, overwrite: false },
    {
      health: () => ({ northbound: 'connected', southbound: 'connected', problem: null }),
      foreignPorts: async () => ({ portName: (id) => id }),
    },
  );
  const [source, destination] = ['192.0.2.1', '10.0.0.5'].map(storedPrefix);
  const trace = (port: number) =>
    tracer.trace('vm', {
      direction: 'ingress',
      mac,
      source,
      destination,
      sourcePort: 49152,
      service: { protocol: 6, port },
    });
  expect(await Promise.all([trace(22), trace(23)])).toMatchObject([
    { verdict: 'drop' },
    { verdict: 'allow' },
  ]);
});

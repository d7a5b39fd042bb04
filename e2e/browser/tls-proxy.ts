import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';

import { temporaryFolder } from '../support/cli';
import { expect } from './fixtures';

/** The proxy's own address, as the server sees it. */
export const PROXY_ADDRESS = '127.0.0.2';

/** HAProxy on loopback, set up as docs/deployment.md says, with a certificate of its own making. */
export async function startTlsProxy(port: number, backendPort: number) {
  const { dir, remove } = await temporaryFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=panel';
  const files = ['-out', 'panel.pem', '-keyout', 'panel.pem.key'];
  await promisify(execFile)('openssl', [...request.split(' '), ...files], { cwd: dir });
  const config = `
    global
      maxconn 100
    defaults
      mode http
      timeout connect 5s
      timeout client 5m
      timeout server 5m
    frontend panel
      bind 127.0.0.1:${port} ssl crt panel.pem alpn h2,http/1.1
      option forwardfor
      default_backend portcullis
    backend portcullis
      option httpchk GET /readyz
      server one 127.0.0.1:${backendPort} check inter 1s source ${PROXY_ADDRESS}\n`;
  await writeFile(path.join(dir, 'haproxy.cfg'), config);
  const proxy = spawn('haproxy', ['-q', '-f', 'haproxy.cfg'], { cwd: dir, stdio: 'inherit' });
  const exited = once(proxy, 'exit');
  await expect(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  }).toPass({ timeout: 30_000 });

  return {
    async stop() {
      proxy.kill();
      await exited;
      await remove();
    },
  };
}

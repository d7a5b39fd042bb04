import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runCommand } from './command';

export interface TlsFiles {
  keyFile: string;
  certificateFile: string;
  caFile: string;
}

/**
 * Makes an authority in `dir`, and from it a key and a certificate for a server and for a client.
 * Like those of `ovs-pki`, the certificates name no host.
 */
export async function makeCertificates(
  dir: string,
): Promise<{ server: TlsFiles; client: TlsFiles }> {
  await mkdir(dir, { recursive: true });
  const caFile = join(dir, 'authority-cert.pem');
  async function issue(name: string, ...signing: string[]): Promise<TlsFiles> {
    const keyFile = join(dir, `${name}-key.pem`);
    const certificateFile = join(dir, `${name}-cert.pem`);
    await runCommand([
      'openssl',
      ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-noenc'],
      ...['-subj', `/CN=lab ${name}`, '-keyout', keyFile, '-out', certificateFile, ...signing],
    ]);
    return { keyFile, certificateFile, caFile };
  }
  const authority = await issue('authority');
  const signing = ['-CA', caFile, '-CAkey', authority.keyFile];
  return { server: await issue('server', ...signing), client: await issue('client', ...signing) };
}

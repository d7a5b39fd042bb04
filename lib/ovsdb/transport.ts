import net from 'node:net';
import tls from 'node:tls';
import { OvsdbError, toOvsdbError } from './errors';
import type { Remote } from './remote';

/** The contents of PEM files, not their paths. */
export interface TlsOptions {
  readonly key: string | Buffer;
  readonly cert: string | Buffer;
  readonly ca: string | Buffer;
}

export interface Endpoint {
  readonly name: string;
  /** The socket event that marks the connection as established. */
  readonly openEvent: 'connect' | 'secureConnect';
  dial(): net.Socket;
}

function secureContextFor(remote: Remote, options?: TlsOptions): tls.SecureContext {
  // Without a CA of our own, Node would trust every public one.
  if (!options?.key.length || !options.cert.length || !options.ca.length) {
    throw new OvsdbError(
      'invalid-options',
      `${remote.text} needs a private key, a certificate and a CA certificate`,
    );
  }
  try {
    return tls.createSecureContext({ key: options.key, cert: options.cert, ca: options.ca });
  } catch (error) {
    throw toOvsdbError(error, 'invalid-options', 'Cannot use the TLS key and certificate');
  }
}

export function endpointFor(remote: Remote, tlsOptions?: TlsOptions): Endpoint {
  const name = remote.text;
  if (remote.transport === 'unix') {
    return { name, openEvent: 'connect', dial: () => net.connect({ path: remote.path }) };
  }

  const { host, port } = remote;
  if (remote.transport === 'tcp') {
    return { name, openEvent: 'connect', dial: () => net.connect({ host, port, noDelay: true }) };
  }

  const options: tls.ConnectionOptions = {
    host,
    port,
    secureContext: secureContextFor(remote, tlsOptions),
    rejectUnauthorized: true,
    // Certificates from ovs-pki do not name their host. Like OVS, trust whatever the CA signed.
    checkServerIdentity: () => undefined,
  };
  return { name, openEvent: 'secureConnect', dial: () => tls.connect(options).setNoDelay() };
}

/** OpenSSL's words do not say which side's certificate is at fault. */
export function tlsRefusal(socket: net.Socket, error: NodeJS.ErrnoException): string | undefined {
  if (socket instanceof tls.TLSSocket && socket.authorizationError) {
    return `its certificate does not pass the check against our CA certificate (${error.message})`;
  }
  const [, alert] =
    /^ERR_SSL_.*ALERT_(.*(?:CERTIFICATE|UNKNOWN_CA|DECRYPT_ERROR).*)/.exec(error.code ?? '') ?? [];
  return (
    alert && `it does not accept our certificate (${alert.toLowerCase().replaceAll('_', ' ')})`
  );
}

import { isIPv6 } from 'node:net';
import { OvsdbError } from './errors';

export type Remote = { readonly text: string } & (
  | { readonly transport: 'unix'; readonly path: string }
  | { readonly transport: 'tcp' | 'ssl'; readonly host: string; readonly port: number }
);

const NETWORK_REMOTE = /^(tcp|ssl):(?:\[([^\]]*)\]|([\w.-]+)):(\d+)$/;

function invalid(text: string, reason: string): OvsdbError {
  return new OvsdbError(
    'invalid-options',
    `Invalid OVSDB remote ${JSON.stringify(text)}: ${reason}`,
  );
}

function parseRemote(text: string): Remote {
  if (text.startsWith('unix:')) {
    const path = text.slice('unix:'.length);
    if (path === '' || path.includes('\0')) throw invalid(text, 'expected a path after "unix:"');
    return { text, transport: 'unix', path };
  }

  const match = NETWORK_REMOTE.exec(text);
  if (!match) {
    throw invalid(text, 'expected unix:PATH, tcp:HOST:PORT or ssl:HOST:PORT (IPv6 in brackets)');
  }
  const [, transport, ipv6, name = '', digits] = match;
  if (ipv6 !== undefined && !isIPv6(ipv6))
    throw invalid(text, 'brackets must hold an IPv6 address');
  const port = Number(digits);
  if (port < 1 || port > 65535) throw invalid(text, 'the port must be from 1 to 65535');
  return { text, transport: transport === 'ssl' ? 'ssl' : 'tcp', host: ipv6 ?? name, port };
}

/** Parses one remote, or the members of a cluster separated by commas, as in ovsdb(7). */
export function parseRemotes(list: string): Remote[] {
  return list.split(',').map((text) => parseRemote(text.trim()));
}

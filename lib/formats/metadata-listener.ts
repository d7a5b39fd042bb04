import { z } from 'zod';

import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import { containsAddress, formatAddress, parseAddress, storedPrefix } from '@/lib/policy/prefix';

import { deviceName } from './port-security/fields';

/** Where the guests of one bridge find the metadata service. */
export interface Listener {
  bridge: string;
  address: string;
  port: number;
  /** The file of a network namespace. Without it, the agent's own. */
  namespace?: string;
}

export const listenerSchema: z.ZodType<Listener> = z.strictObject({
  bridge: deviceName,
  address: z.union([z.ipv4(), z.ipv6()]),
  port: z.int().min(1).max(65_535),
  namespace: z.string().startsWith('/').optional(),
});

const FORM = /^([^=]+)=(?:\[([^\]]+)\]|([\d.]+)):(\d+)(?:@(\/.+|\w[\w.-]*))?$/;

/** Wildcards would answer on every network. The others cannot be reached, or need a zone. */
const UNUSABLE = ['0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', '::/64', 'fe80::/10', 'ff00::/8'].map(
  storedPrefix,
);

/** Reads `BRIDGE=ADDRESS:PORT[@NAMESPACE]`, as one more listener beside `others`. */
export function parseListener(text: string, others: readonly Listener[] = []): Parsed<Listener> {
  const [, bridge, ipv6, ipv4 = '', digits, name] = FORM.exec(text.trim()) ?? [];
  if (bridge === undefined) {
    return refused('Write BRIDGE=ADDRESS:PORT[@NAMESPACE], with an IPv6 address in brackets.');
  }
  if (!deviceName.safeParse(bridge).success) return refused(`${quoted(bridge)} is no bridge name.`);
  const address = parseAddress(ipv6 ?? ipv4);
  if (!address) return refused(`${quoted(ipv6 ?? ipv4)} is not an IP address.`);
  if (UNUSABLE.some((prefix) => containsAddress(prefix, address))) {
    return refused("Give one address that only this bridge's guests can reach.");
  }
  const port = Number(digits);
  if (port < 1 || port > 65_535) return refused('The port must be from 1 to 65535.');

  const listener: Listener = { bridge, address: formatAddress(address), port };
  if (name) listener.namespace = name.startsWith('/') ? name : `/run/netns/${name}`;
  const twin = others.find((at) => at.namespace === listener.namespace && isAlike(at, listener));
  if (!twin) return accepted(listener);
  return refused(`${twin.bridge} already listens there. Use another address, port or namespace.`);
}

export function formatListener({ bridge, address, port, namespace }: Listener): string {
  const host = address.includes(':') ? `[${address}]` : address;
  return `${bridge}=${host}:${port}${namespace ? `@${namespace}` : ''}`;
}

/** Whether packets for the two look the same. */
export function isAlike(a: Listener, b: Listener): boolean {
  return a.address === b.address && a.port === b.port;
}

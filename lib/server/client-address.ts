import {
  type Address,
  containsAddress,
  formatAddress,
  parseAddress,
  type Prefix,
} from '@/lib/policy/prefix';

/**
 * Each proxy adds its own peer to the end of `X-Forwarded-For`, after whatever the client wrote
 * there. So the header is read from the end, and only for as long as a trusted proxy wrote it.
 */
export function clientAddress(
  peer: string,
  forwardedFor: string | undefined,
  trustedProxies: readonly Prefix[],
): string {
  const nearest = readAddress(peer);
  if (!nearest) return peer;
  let client = nearest;
  for (const hop of forwardedFor?.split(',').reverse() ?? []) {
    const next = isAmong(trustedProxies, client) && readAddress(hop.trim());
    if (!next) break;
    client = next;
  }
  return formatAddress(client);
}

function isAmong(prefixes: readonly Prefix[], address: Address): boolean {
  return prefixes.some((prefix) => containsAddress(prefix, address));
}

/** Some proxies add the port, and a dual-stack socket gives IPv4 as `::ffff:192.0.2.1`. */
function readAddress(text: string): Address | undefined {
  const bare = text.replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, '$1$2');
  return parseAddress(bare.replace(/^::ffff:(?=\d+\.)/i, ''));
}

import { groupBy } from '@/lib/policy/group-by';
import { parseMac } from '@/lib/policy/mac';
import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import {
  type Family,
  formatAddress,
  formatPrefix,
  hasHostBits,
  hostPrefix,
  isHost,
  parsePrefix,
  type Prefix,
} from '@/lib/policy/prefix';
import { wholeFamily } from '@/lib/policy/sets/address-set';

/** What an adopted port may send from. */
export interface Pin {
  mac_address: string;
  ip_addresses: string[];
  address_pairs: { ip_address: string; mac_address: string }[];
}

interface Entry {
  mac: string;
  prefixes: Prefix[];
}

/** A switch port's `addresses`, with what ovn-northd chose in place of a request for `dynamic` ones. */
export function claimsOf(addresses: Iterable<string>, dynamic: string | null): string[] {
  const resolved = [...addresses].map((entry) =>
    dynamic && wordsOf(entry).includes('dynamic') ? dynamic : entry,
  );
  return [...new Set(resolved.map((entry) => wordsOf(entry).join(' ')))].sort();
}

/** The pin that keeps a guest working, or why only an operator can say what that is. */
export function readPin(claims: readonly string[], portSecurity: readonly string[]): Parsed<Pin> {
  if (claims.includes('unknown')) {
    return refused('It is marked "unknown", so its guest may use addresses that are not listed.');
  }
  if (claims.some((claim) => wordsOf(claim).includes('dynamic'))) {
    return refused('OVN has not chosen its dynamic address yet.');
  }
  const unreadable = [...claims, ...portSecurity].find((text) => !readEntry(text));
  if (unreadable !== undefined) return refused(`${quoted(unreadable)} is not a MAC and addresses.`);

  const claimed = claims.flatMap((text) => readEntry(text) ?? []);
  const permitted = portSecurity.flatMap((text) => readEntry(text) ?? []);
  const entries = [...claimed.map(asHosts), ...permitted];
  const byMac = [...groupBy(entries, ({ mac }) => mac)].map(([mac, same]) => ({
    mac,
    allowed: [...new Set(same.flatMap(({ prefixes }) => prefixes.map(formatAllowed)))],
  }));
  const [own] = byMac;
  if (!own) return refused('It lists no address.');
  const bare = byMac.find(({ allowed }) => allowed.length === 0);
  if (bare) return refused(`It lists no IP address for ${bare.mac}.`);

  // What only `port_security` permits, such as a virtual IP, may be shared with other ports.
  const listed = claimed.flatMap(({ mac, prefixes }) => (mac === own.mac ? prefixes : []));
  const ip_addresses =
    listed.length > 0
      ? [...new Set(listed.map(formatAddress))]
      : own.allowed.filter((address) => !address.includes('/'));
  const address_pairs = byMac.flatMap(({ mac, allowed }) =>
    allowed
      .filter((address) => mac !== own.mac || !ip_addresses.includes(address))
      .map((ip_address) => ({ ip_address, mac_address: mac })),
  );
  return accepted({ mac_address: own.mac, ip_addresses, address_pairs });
}

/** An owner who changes `addresses` may leave the old ones in `port_security`. They are not meant. */
export function withoutRetired(
  portSecurity: readonly string[],
  claims: Record<'before' | 'now', readonly string[]>,
): string[] {
  const keyOf = (word: string): string => {
    const prefix = parsePrefix(word);
    return prefix ? formatAddress(prefix) : word.toLowerCase();
  };
  const retired = new Set(claims.before.flatMap(wordsOf).map(keyOf));
  for (const word of claims.now.flatMap(wordsOf)) retired.delete(keyOf(word));
  return portSecurity
    .map(wordsOf)
    .filter(([mac = '']) => !retired.has(keyOf(mac)))
    .map((words) => words.filter((word) => !retired.has(keyOf(word))).join(' '));
}

/** What a `port_security` lets one MAC use, or any MAC. Undefined if an entry cannot be read. */
export function permittedBy(portSecurity: readonly string[], mac?: string): Prefix[] | undefined {
  const every = [wholeFamily(4), wholeFamily(6)];
  const entries = portSecurity.flatMap((text) => readEntry(text) ?? []);
  if (entries.length < portSecurity.length) return undefined;
  if (entries.length === 0) return every;
  return entries
    .filter((entry) => entry.mac === (mac ?? entry.mac))
    .flatMap(({ prefixes }) => (prefixes.length > 0 ? prefixes : every))
    .map((prefix) => (hasHostBits(prefix) ? hostPrefix(prefix) : prefix));
}

/** Undefined if an entry cannot be read. */
export function addressesIn(claims: readonly string[], family: Family): string[] | undefined {
  const entries = claims.filter((claim) => claim !== 'unknown').map(readEntry);
  if (entries.includes(undefined)) return undefined;
  const prefixes = entries.flatMap((entry) => entry?.prefixes ?? []);
  return prefixes.filter((prefix) => prefix.family === family).map(formatAddress);
}

export function firstMacOf(claims: readonly string[]): string | undefined {
  return claims.map((claim) => parseMac(wordsOf(claim)[0] ?? '')).find(Boolean);
}

function readEntry(text: string): Entry | undefined {
  const [first = '', ...rest] = wordsOf(text);
  const mac = parseMac(first);
  const prefixes = rest.flatMap((word) => parsePrefix(word) ?? []);
  return mac && prefixes.length === rest.length ? { mac, prefixes } : undefined;
}

/** In `addresses`, a length only describes the subnet that the address is in. */
function asHosts({ mac, prefixes }: Entry): Entry {
  return { mac, prefixes: prefixes.map(hostPrefix) };
}

/** In `port_security`, a prefix with host bits permits that one host. */
function formatAllowed(prefix: Prefix): string {
  return isHost(prefix) || hasHostBits(prefix) ? formatAddress(prefix) : formatPrefix(prefix);
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

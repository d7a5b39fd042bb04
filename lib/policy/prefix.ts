import ipaddr from 'ipaddr.js';

export type Family = 4 | 6;

export interface Address {
  readonly family: Family;
  readonly value: bigint;
}

/** `value` may have host bits, as the user wrote it; `networkOf` clears them. */
export interface Prefix extends Address {
  readonly length: number;
}

const OCTET = /(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)/.source;
const DOTTED_QUAD = new RegExp(`^${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}$`);

export function bitsOf(family: Family): number {
  return family === 4 ? 32 : 128;
}

/** Strict: no octal, hexadecimal or short IPv4 forms, and no IPv6 zone. */
export function parseAddress(text: string): Address | undefined {
  // ipaddr.js takes ten times as long, and lists and compilers come here for every rule.
  const octets = DOTTED_QUAD.exec(text)?.slice(1);
  if (octets) {
    return {
      family: 4,
      value: BigInt(octets.reduce((sum, octet) => sum * 256 + Number(octet), 0)),
    };
  }
  const dottedTail = /^(.*:)([^:]*\.[^:]*)$/.exec(text);
  if (dottedTail) {
    // Spelled out here because ipaddr.js reads ::a.b.c.d as ::ffff:a.b.c.d.
    const tail = parseAddress(dottedTail[2] ?? '')?.value;
    if (tail === undefined) return undefined;
    const groups = [tail >> 16n, tail & 0xffffn].map((group) => group.toString(16));
    return parseAddress(`${dottedTail[1]}${groups.join(':')}`);
  }
  if (!/^[\da-f:]+$/i.test(text) || /[\da-f]{5}/i.test(text)) return undefined;
  return ipaddr.IPv6.isValid(text) ? fromIpv6(ipaddr.IPv6.parse(text)) : undefined;
}

/** Reads `10.0.0.0/8`, a bare address, `10.7.0.0/255.255.0.0` and the short form `10/8`. */
export function parsePrefix(text: string): Prefix | undefined {
  const [head = '', suffix, ...rest] = text.split('/');
  if (rest.length > 0) return undefined;
  if (suffix === undefined) {
    const address = parseAddress(head);
    return address && hostPrefix(address);
  }
  const length = /^\d{1,3}$/.test(suffix) ? Number(suffix) : lengthOfNetmask(suffix, head);
  if (length === undefined) return undefined;
  const address = parseAddress(head) ?? parseShortNetwork(head, length);
  if (!address || length > bitsOf(address.family)) return undefined;
  return { family: address.family, value: address.value, length };
}

/** For text that was validated before it was stored. Throws, so bad data never widens a rule. */
export function storedPrefix(text: string): Prefix {
  const prefix = parsePrefix(text);
  if (!prefix) throw new RangeError(`${JSON.stringify(text)} is not an IP prefix`);
  return prefix;
}

export function formatAddress({ family, value }: Address): string {
  if (family === 4)
    return [24, 16, 8, 0].map((shift) => (Number(value) >>> shift) & 0xff).join('.');
  const groups = Array.from({ length: 8 }, (_, index) =>
    Number((value >> BigInt(16 * (7 - index))) & 0xffffn),
  );
  return new ipaddr.IPv6(groups).toRFC5952String();
}

export function formatPrefix(prefix: Prefix): string {
  return `${formatAddress(prefix)}/${prefix.length}`;
}

/** Like `formatPrefix`, but one address is shown without its length. */
export function formatHostOrPrefix(prefix: Prefix): string {
  return isHost(prefix) ? formatAddress(prefix) : formatPrefix(prefix);
}

export function hostPrefix({ family, value }: Address): Prefix {
  return { family, value, length: bitsOf(family) };
}

export function isHost(prefix: Prefix): boolean {
  return prefix.length === bitsOf(prefix.family);
}

export function networkOf(prefix: Prefix): Prefix {
  return { family: prefix.family, value: prefix.value & ~hostMask(prefix), length: prefix.length };
}

export function lastAddressOf(prefix: Prefix): Address {
  return { family: prefix.family, value: prefix.value | hostMask(prefix) };
}

export function hasHostBits(prefix: Prefix): boolean {
  return (prefix.value & hostMask(prefix)) !== 0n;
}

export function containsAddress(prefix: Prefix, address: Address): boolean {
  const differing = (prefix.value ^ address.value) & ~hostMask(prefix);
  return prefix.family === address.family && differing === 0n;
}

export function containsPrefix(outer: Prefix, inner: Prefix): boolean {
  return outer.length <= inner.length && containsAddress(outer, inner);
}

export function prefixesOverlap(a: Prefix, b: Prefix): boolean {
  return containsPrefix(a, b) || containsPrefix(b, a);
}

export const PRIVATE_SPACE: readonly Prefix[] = [
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::1/128',
  'fc00::/7',
  'fe80::/10',
].map(storedPrefix);

/** True when no address of the prefix is routed on the internet. */
export function isPrivate(prefix: Prefix): boolean {
  return PRIVATE_SPACE.some((space) => containsPrefix(space, prefix));
}

function hostMask({ family, length }: Prefix): bigint {
  return (1n << BigInt(bitsOf(family) - length)) - 1n;
}

function fromIpv6(address: ipaddr.IPv6): Address {
  const value = address.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return { family: 6, value };
}

function lengthOfNetmask(mask: string, address: string): number | undefined {
  if (address.includes(':') || !DOTTED_QUAD.test(mask)) return undefined;
  // As a wildcard mask 0.0.0.0 means one host, as a netmask everyone: too ambiguous to accept.
  if (mask === '0.0.0.0' && address !== '0.0.0.0') return undefined;
  return ipaddr.IPv4.parse(mask).prefixLengthFromSubnetMask() ?? undefined;
}

/** The octets given must reach the prefix length, so `10.1/24` is a typo and not a network. */
function parseShortNetwork(head: string, length: number): Address | undefined {
  const octets = head.split('.').length;
  if (octets >= 4 || octets * 8 < length || head.includes(':')) return undefined;
  return parseAddress(head + '.0'.repeat(4 - octets));
}

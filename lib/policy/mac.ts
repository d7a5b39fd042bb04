import { hostPrefix, type Prefix } from './prefix';

/** Reads a unicast MAC address written with colons or dashes, and gives it in lower case. */
export function parseMac(text: string): string | undefined {
  if (!/^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2}){4}$/i.test(text)) return undefined;
  const mac = text.toLowerCase().replaceAll('-', ':');
  const isMulticast = (Number.parseInt(mac.slice(0, 2), 16) & 1) === 1;
  return isMulticast || mac === '00:00:00:00:00:00' ? undefined : mac;
}

/** For text that was validated before it was stored. */
export function storedMac(text: string): string {
  const mac = parseMac(text);
  if (!mac) throw new RangeError(`${JSON.stringify(text)} is not a unicast MAC address`);
  return mac;
}

/** RFC 4291, appendix A. */
export function linkLocalOf(mac: string): Prefix {
  const digits = mac.replaceAll(':', '');
  const value = BigInt(`0xfe80000000000000${digits.slice(0, 6)}fffe${digits.slice(6)}`);
  return hostPrefix({ family: 6, value: value ^ (1n << 57n) });
}

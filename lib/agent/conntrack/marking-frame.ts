import { type Address, bitsOf } from '@/lib/policy/prefix';
import { icmpOf } from '@/lib/policy/protocol';

import type { Connection } from './conntrack-entry';

const ETHERTYPE = { 4: '0800', 6: '86dd' };
const UNREACHABLE = { 4: 3, 6: 1 };
const HOP_LIMIT = 64;
/** A whole TCP header, which is the longest that conntrack reads. */
const QUOTED_BYTES = 20;

/**
 * An ICMP error that quotes the connection's first packet. Conntrack relates it to that connection
 * whatever the protocol or TCP's window, and it can never start one. It goes to no port.
 */
export function markingFrame(connection: Connection): Buffer {
  const { source, destination, protocol } = connection;
  const { family } = source;
  const quoted = ipPacket(source, destination, protocol, transportHeader(connection));
  const error = Buffer.concat([Buffer.from([UNREACHABLE[family], 0, 0, 0, 0, 0, 0, 0]), quoted]);
  const pseudoHeader = [bytesOf(destination), bytesOf(source), words(error.length, icmpOf(6))];
  error.writeUInt16BE(checksum(Buffer.concat([...(family === 6 ? pseudoHeader : []), error])), 2);
  const ethernet = Buffer.from(`020000000001020000000002${ETHERTYPE[family]}`, 'hex');
  return Buffer.concat([ethernet, ipPacket(destination, source, icmpOf(family), error)]);
}

function transportHeader({ icmp, ports }: Connection): Buffer {
  const start = icmp ? words(icmp.type * 256 + icmp.code, 0, icmp.id) : words(...ports);
  return Buffer.concat([start], QUOTED_BYTES);
}

function ipPacket(from: Address, to: Address, protocol: number, payload: Buffer): Buffer {
  const addresses = [bytesOf(from), bytesOf(to)];
  if (from.family === 6) {
    const start = words(0x6000, 0, payload.length, protocol * 256 + HOP_LIMIT);
    return Buffer.concat([start, ...addresses, payload]);
  }
  const start = words(0x4500, 20 + payload.length, 0, 0, HOP_LIMIT * 256 + protocol, 0);
  const header = Buffer.concat([start, ...addresses]);
  header.writeUInt16BE(checksum(header), 10);
  return Buffer.concat([header, payload]);
}

function bytesOf({ family, value }: Address): Buffer {
  return Buffer.from(value.toString(16).padStart(bitsOf(family) / 4, '0'), 'hex');
}

function words(...values: number[]): Buffer {
  return Buffer.from(values.flatMap((value) => [value >> 8, value & 0xff]));
}

/** RFC 1071, for an even number of bytes. */
function checksum(bytes: Buffer): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 2) sum += bytes.readUInt16BE(at);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >>> 16);
  return ~sum & 0xffff;
}

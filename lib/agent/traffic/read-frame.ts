import type { Address, Family } from '@/lib/policy/prefix';
import { icmpOf, portProtocol, TCP } from '@/lib/policy/protocol';
import { icmpPlace } from '@/lib/policy/traffic/conversation';

export interface FirstPacket {
  source: Address;
  destination: Address;
  protocol: number;
  /** See `Conversation`. */
  place: number;
  /** Equal for a packet and its retries. */
  key: string;
  /** It is the second of TCP's handshake. */
  isReply: boolean;
}

const ETHERTYPE = { ipv4: 0x0800, ipv6: 0x86dd, vlan: 0x8100 };
const [SYN, ACK] = [0x02, 0x10];
/** Hop-by-hop options, routing, and destination options. */
const SKIPPED_HEADERS = [0, 43, 60];
const FRAGMENT_HEADER = 44;

/** Undefined for what starts no connection: other than IP, a fragment, or TCP without SYN. */
export function readFirstPacket(frame: Buffer): FirstPacket | undefined {
  try {
    const at = frame.readUInt16BE(12) === ETHERTYPE.vlan ? 16 : 12;
    const [type, packet] = [frame.readUInt16BE(at), frame.subarray(at + 2)];
    if (type === ETHERTYPE.ipv4) return readIpv4(packet);
    return type === ETHERTYPE.ipv6 ? readIpv6(packet) : undefined;
  } catch (error) {
    // A guest may send a frame that ends anywhere.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function readIpv4(packet: Buffer): FirstPacket | undefined {
  const isFragment = (packet.readUInt16BE(6) & 0x3fff) !== 0;
  const payload = packet.subarray((packet.readUInt8(0) & 15) * 4);
  return isFragment
    ? undefined
    : readPayload(4, packet.subarray(12, 20), packet.readUInt8(9), payload);
}

function readIpv6(packet: Buffer): FirstPacket | undefined {
  let [protocol, at] = [packet.readUInt8(6), 40];
  while (SKIPPED_HEADERS.includes(protocol)) {
    [protocol, at] = [packet.readUInt8(at), at + (packet.readUInt8(at + 1) + 1) * 8];
  }
  if (protocol === FRAGMENT_HEADER) return undefined;
  return readPayload(6, packet.subarray(8, 40), protocol, packet.subarray(at));
}

function readPayload(
  family: Family,
  addresses: Buffer,
  protocol: number,
  payload: Buffer,
): FirstPacket | undefined {
  const addressAt = (at: number): Address => ({
    family,
    value:
      family === 4
        ? BigInt(addresses.readUInt32BE(at * 4))
        : (addresses.readBigUInt64BE(at * 16) << 64n) | addresses.readBigUInt64BE(at * 16 + 8),
  });
  const flags = protocol === TCP ? payload.readUInt8(13) : SYN;
  if ((flags & SYN) === 0) return undefined;
  let [origin, place] = [0, 0];
  if (portProtocol(protocol)) [origin, place] = [payload.readUInt16BE(0), payload.readUInt16BE(2)];
  else if (protocol === icmpOf(family))
    [origin, place] = [
      payload.readUInt16BE(4),
      icmpPlace(payload.readUInt8(0), payload.readUInt8(1)),
    ];
  return {
    source: addressAt(0),
    destination: addressAt(1),
    protocol,
    place,
    key: `${addresses.toString('latin1')} ${protocol} ${origin} ${place}`,
    isReply: (flags & ACK) !== 0,
  };
}

// The client's half of RFC 2131, with the options of RFC 2132.
import { randomBytes } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { on, once } from 'node:events';
import type { DhcpLease } from '../guest-protocol';

const OFFSET = { transaction: 4, flags: 10, yourAddress: 16, mac: 28, cookie: 236, options: 240 };
const OPTION = {
  pad: 0,
  mask: 1,
  router: 3,
  dns: 6,
  requestedAddress: 50,
  messageType: 53,
  server: 54,
  wanted: 55,
  end: 255,
};
const MESSAGE = { discover: 1, offer: 2, request: 3, ack: 5 };
const ETHERNET_REQUEST = [1, 1, 6];
const MAGIC_COOKIE = 0x63825363;
const BROADCAST_REPLY = 0x8000;
const TIMEOUTS_MS = [500, 1000, 1500];

interface Reply {
  address: Buffer;
  options: Map<number, Buffer>;
}

export async function requestDhcp(mac: string): Promise<DhcpLease | null> {
  const socket = createSocket({ type: 'udp4', reuseAddr: true });
  try {
    await once(socket.bind(68), 'listening');
    socket.setBroadcast(true);
    const header = encodeHeader(mac);

    const offer = await exchange(socket, encode(header, MESSAGE.discover), MESSAGE.offer);
    if (!offer) return null;
    const request = encode(header, MESSAGE.request, [
      ...option(OPTION.requestedAddress, offer.address),
      ...option(OPTION.server, offer.options.get(OPTION.server) ?? []),
    ]);
    const ack = await exchange(socket, request, MESSAGE.ack);
    if (!ack) return null;

    return {
      address: ack.address.join('.'),
      mask: addressesIn(ack, OPTION.mask)[0] ?? null,
      router: addressesIn(ack, OPTION.router)[0] ?? null,
      dns: addressesIn(ack, OPTION.dns),
    };
  } finally {
    socket.close();
  }
}

async function exchange(socket: Socket, request: Buffer, expected: number): Promise<Reply | null> {
  for (const timeout of TIMEOUTS_MS) {
    const signal = AbortSignal.timeout(timeout);
    socket.send(request, 67, '255.255.255.255');
    try {
      for await (const [packet] of on(socket, 'message', { signal }) as AsyncIterable<[Buffer]>) {
        if (packet.length < OFFSET.options || transactionOf(packet) !== transactionOf(request)) {
          continue;
        }
        const reply = decode(packet);
        if (reply.options.get(OPTION.messageType)?.[0] === expected) return reply;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
  return null;
}

function transactionOf(packet: Buffer): number {
  return packet.readUInt32BE(OFFSET.transaction);
}

function encodeHeader(mac: string): Buffer {
  const header = Buffer.alloc(OFFSET.options);
  header.set(ETHERNET_REQUEST);
  header.set(randomBytes(4), OFFSET.transaction);
  // A plain socket cannot hear a reply sent to an address that the guest does not have yet.
  header.writeUInt16BE(BROADCAST_REPLY, OFFSET.flags);
  header.write(mac.replaceAll(':', ''), OFFSET.mac, 'hex');
  header.writeUInt32BE(MAGIC_COOKIE, OFFSET.cookie);
  return header;
}

function encode(header: Buffer, type: number, options: number[] = []): Buffer {
  return Buffer.from([
    ...header,
    ...option(OPTION.messageType, [type]),
    ...option(OPTION.wanted, [OPTION.mask, OPTION.router, OPTION.dns]),
    ...options,
    OPTION.end,
  ]);
}

function option(code: number, value: Buffer | number[]): number[] {
  return [code, value.length, ...value];
}

function decode(packet: Buffer): Reply {
  const options = new Map<number, Buffer>();
  let rest = packet.subarray(OFFSET.options);
  for (;;) {
    const [code = OPTION.end, length = 0] = rest;
    if (code === OPTION.end) break;
    if (code !== OPTION.pad) options.set(code, rest.subarray(2, 2 + length));
    rest = rest.subarray(code === OPTION.pad ? 1 : 2 + length);
  }
  return { address: packet.subarray(OFFSET.yourAddress, OFFSET.yourAddress + 4), options };
}

function addressesIn({ options }: Reply, code: number): string[] {
  const bytes = options.get(code) ?? Buffer.alloc(0);
  return Array.from({ length: bytes.length / 4 }, (_, index) =>
    bytes.subarray(index * 4, index * 4 + 4).join('.'),
  );
}

import { randomUUID } from 'node:crypto';

import ipaddr from 'ipaddr.js';

export const BROADCAST = 'ff:ff:ff:ff:ff:ff';

export interface End {
  mac: string;
  ip: string;
  port?: number;
}

/** Bytes that no other frame holds, by which a receiver knows this one. */
export const newMark = () => Buffer.from(randomUUID().slice(0, 32));

const macBytes = (mac: string) => Buffer.from(mac.replaceAll(':', ''), 'hex');
const ipBytes = (ip: string) => Buffer.from(ipaddr.parse(ip).toByteArray());
const words = (...values: number[]) => Buffer.from(values.flatMap((at) => [at >> 8, at & 255]));
const join = (...parts: Buffer[]) => Buffer.concat(parts);

function checksum(data: Buffer) {
  let sum = 0;
  for (let at = 0; at < data.length; at += 2) sum += (data[at]! << 8) + (data[at + 1] ?? 0);
  return 0xffff - (sum % 0xffff) || 0xffff;
}

function withChecksum(from: End, to: End, protocol: number, segment: Buffer, offset: number) {
  const pseudoHeader = join(ipBytes(from.ip), ipBytes(to.ip), words(protocol, segment.length));
  segment.writeUInt16BE(checksum(join(pseudoHeader, segment)), offset);
  return segment;
}

export function ethernet(from: string, to: string, type: number, payload: Buffer) {
  return join(macBytes(to), macBytes(from), words(type), payload);
}

export function tagged(frame: Buffer, vlan: number) {
  return join(frame.subarray(0, 12), words(0x8100, vlan), frame.subarray(12));
}

function ip(from: End, to: End, protocol: number, payload: Buffer, [id, flags] = [1, 0]) {
  const addresses = join(ipBytes(from.ip), ipBytes(to.ip));
  if (from.ip.includes(':')) {
    const header = words(0x6000, 0, payload.length, (protocol << 8) + 255);
    return ethernet(from.mac, to.mac, 0x86dd, join(header, addresses, payload));
  }
  const header = join(
    words(0x4500, 20 + payload.length, id, flags, 0x4000 + protocol, 0),
    addresses,
  );
  header.writeUInt16BE(checksum(header), 10);
  return ethernet(from.mac, to.mac, 0x0800, join(header, payload));
}

function datagram(from: End, to: End, payload: Buffer) {
  const header = words(from.port ?? 40_000, to.port ?? 9, 8 + payload.length, 0);
  return withChecksum(from, to, 17, join(header, payload), 6);
}

export function udp(from: End, to: End, payload: Buffer) {
  return ip(from, to, 17, datagram(from, to, payload));
}

/** Conntrack shows no original addresses for it. */
export function protocolZero(from: End, to: End, payload: Buffer) {
  return ip(from, to, 0, payload);
}

let lastDatagramId = 100;

function inTwoFragments(from: End, to: End, protocol: number, whole: Buffer) {
  const id = ++lastDatagramId;
  if (from.ip.includes(':')) {
    const part = (offsetAndMore: number, bytes: Buffer) =>
      ip(from, to, 44, join(words(protocol << 8, offsetAndMore, 0, id), bytes));
    return [part(1, whole.subarray(0, 1448)), part(1448, whole.subarray(1448))];
  }
  return [
    ip(from, to, protocol, whole.subarray(0, 1480), [id, 0x2000]),
    ip(from, to, protocol, whole.subarray(1480), [id, 1480 / 8]),
  ];
}

/** A datagram in two fragments, of which one holds the mark. */
export function fragmentedUdp(from: End, to: End, mark: Buffer, holder = 'first') {
  const parts = [mark, Buffer.alloc(2000)];
  const payload = join(...(holder === 'first' ? parts : parts.toReversed()));
  return inTwoFragments(from, to, 17, datagram(from, to, payload));
}

export function fragmentedPing(from: End, to: End, mark: Buffer) {
  const request = join(words(0x0800, 0, 1, 1), mark, Buffer.alloc(2000));
  request.writeUInt16BE(checksum(request), 2);
  return inTwoFragments(from, to, 1, request);
}

/** An echo request or reply of either family. */
export function echo(from: End, to: End, kind: 'request' | 'reply', id: number, mark: Buffer) {
  const body = join(words(id, 1), mark);
  if (from.ip.includes(':')) return icmpv6(from, to, kind === 'request' ? 128 : 129, body);
  const message = join(words(kind === 'request' ? 0x0800 : 0, 0), body);
  message.writeUInt16BE(checksum(message), 2);
  return ip(from, to, 1, message);
}

export const TCP_FLAGS = { syn: 0x02, ack: 0x10 };

export function tcpSegment(from: End, to: End, numbers: number[], payload: Buffer) {
  const [flags = 0, seq = 0, ack = 0] = numbers;
  const ports = words(from.port ?? 40_000, to.port ?? 9);
  const header = join(ports, words(0, seq, 0, ack, 0x5000 + flags, 1024, 0, 0));
  return ip(from, to, 6, withChecksum(from, to, 6, join(header, payload), 16));
}

export function tcpSyn(from: End, to: End, payload: Buffer) {
  return tcpSegment(from, to, [TCP_FLAGS.syn, 1, 0], payload);
}

/** Switches do not check SCTP's checksum. */
export function sctp(from: End, to: End, payload: Buffer) {
  return ip(from, to, 132, join(words(from.port ?? 40_000, to.port ?? 9, 0, 0, 0, 0), payload));
}

export function icmpv6(from: End, to: End, type: number, body: Buffer) {
  return ip(from, to, 58, withChecksum(from, to, 58, join(words(type << 8, 0), body), 2));
}

/** The mark travels in an option of an experimental type. */
export function advertisement(from: End, to: End, target: End, mark: Buffer) {
  const options = join(words(0x0201), macBytes(target.mac), words(0xfd05, 0, 0, 0), mark);
  return icmpv6(from, to, 136, join(words(0x2000, 0), ipBytes(target.ip), options));
}

export function arp(sourceMac: string, sender: End, targetIp: string, mark: Buffer) {
  const body = [macBytes(sender.mac), ipBytes(sender.ip), Buffer.alloc(6), ipBytes(targetIp)];
  return ethernet(sourceMac, BROADCAST, 0x0806, join(words(1, 0x0800, 0x0604, 1), ...body, mark));
}

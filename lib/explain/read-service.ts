import { fieldError } from '@/lib/model/errors';
import { protocolLabel } from '@/lib/policy/describe-rule';
import { ECHO } from '@/lib/policy/explain/packet';
import { ICMP_TYPES } from '@/lib/policy/icmp-types';
import { parsePorts } from '@/lib/policy/parse-ports';
import { quoted } from '@/lib/policy/parsed';
import type { Family } from '@/lib/policy/prefix';
import { ICMP, icmpOf, ICMPV6, portProtocol, protocolNumber } from '@/lib/policy/protocol';
import type { Service } from '@/lib/policy/sets/service-set';

import type { Question } from './schema';

export function refuse(field: keyof Question, message: string): never {
  throw fieldError('HTTPBadRequest', field, message);
}

/** What the protocol has no use for is refused: ignoring it would answer another question. */
export function readService(question: Question, family: Family): Service {
  const protocol = readProtocol(typed(question.protocol), family);
  const label = protocolLabel(protocol);
  const [port, type, code] = [question.port, question.icmp_type, question.icmp_code].map(typed);
  const isIcmp = protocol === icmpOf(family);

  if (port && !portProtocol(protocol)) {
    refuse('port', `${label} has no port.${isIcmp ? ' Give icmp_type and icmp_code.' : ''}`);
  }
  if ((type || code) && !isIcmp) {
    refuse(type ? 'icmp_type' : 'icmp_code', `${label} has no ICMP type or code.`);
  }
  if (isIcmp) return { protocol, ...readIcmp(type, code, family) };
  return portProtocol(protocol) ? { protocol, port: readPort(port, label) } : { protocol };
}

function typed(value: string | number | null | undefined): string {
  return String(value ?? '')
    .trim()
    .toLowerCase();
}

function readProtocol(text: string, family: Family): number {
  const protocol = protocolNumber(text);
  if (protocol === undefined) {
    const cause = `${quoted(text)} is not one protocol.`;
    refuse('protocol', `${cause} Give a name such as tcp, or a number from 0 to 255.`);
  }
  if (protocol === ICMPV6 && family === 4) refuse('protocol', 'ICMPv6 runs only over IPv6.');
  return protocol === ICMP ? icmpOf(family) : protocol;
}

function readPort(text: string | undefined, label: string): number {
  if (!text) refuse('port', `${label} needs a port.`);
  const parsed = parsePorts(text);
  const [range, another] = parsed.ok && !parsed.value.protocol ? parsed.value.ranges : [];
  if (range && !another && range.min === range.max) return range.min;
  const cause = `${quoted(text)} is not one port.`;
  refuse('port', `${cause} Give a number from 1 to 65535, or a name such as ssh.`);
}

function readIcmp(
  type: string | undefined,
  code: string | undefined,
  family: Family,
): { type: number; code: number } {
  if (code && !type) refuse('icmp_type', 'An ICMP code needs a type.');
  if (!type) return { type: ECHO[family].request, code: 0 };
  const named = [...ICMP_TYPES[family]].find(([, name]) => name === type)?.[0];
  return { type: named ?? readByte('icmp_type', type), code: readByte('icmp_code', code || '0') };
}

function readByte(field: 'icmp_type' | 'icmp_code', text: string): number {
  if (/^\d{1,3}$/.test(text) && Number(text) <= 255) return Number(text);
  const what = field === 'icmp_type' ? 'type. Give a name such as echo-request, or' : 'code. Give';
  refuse(field, `${quoted(text)} is not an ICMP ${what} a number from 0 to 255.`);
}

import { bitsOf, parseAddress } from '@/lib/policy/prefix';

/** A number, an address or a MAC. OVN compares them all as integers. */
export interface Constant {
  value: bigint;
  mask?: bigint;
  /** The narrowest field that OVN lets it be compared with. */
  width: number;
}

interface Literal {
  format: 'decimal' | 'hexadecimal' | 'mac' | 4 | 6;
  value: bigint;
}

const MAC_BITS = 48;

/** Reads `80`, `0x1f4/0xfffc`, `10.0.0.0/8` and the like. Undefined for what OVN may not take. */
export function parseConstant(text: string): Constant | undefined {
  const [head = '', tail, ...rest] = text.split('/');
  const literal = parseLiteral(head);
  if (!literal || rest.length > 0) return undefined;
  if (tail === undefined) return { value: literal.value, width: widthOf(literal) };
  const mask = maskOf(literal, parseLiteral(tail));
  if (mask === undefined) return undefined;
  return { value: literal.value & mask, mask, width: bitLength(mask) };
}

function parseLiteral(text: string): Literal | undefined {
  if (/^(0|[1-9]\d{0,18})$/.test(text)) return { format: 'decimal', value: BigInt(text) };
  if (/^0x[\da-f]{1,32}$/i.test(text)) return { format: 'hexadecimal', value: BigInt(text) };
  if (/^[\da-f]{2}(:[\da-f]{2}){5}$/i.test(text)) {
    return { format: 'mac', value: BigInt(`0x${text.replaceAll(':', '')}`) };
  }
  const address = parseAddress(text);
  return address && { format: address.family, value: address.value };
}

function maskOf({ format }: Literal, mask: Literal | undefined): bigint | undefined {
  if (mask?.format === format) return mask.value;
  if (mask?.format !== 'decimal' || typeof format !== 'number') return undefined;
  const bits = BigInt(bitsOf(format));
  return mask.value <= bits ? (1n << bits) - (1n << (bits - mask.value)) : undefined;
}

function widthOf({ format, value }: Literal): number {
  if (typeof format === 'number') return bitsOf(format);
  return format === 'mac' ? MAC_BITS : bitLength(value);
}

function bitLength(value: bigint): number {
  return value === 0n ? 0 : value.toString(2).length;
}

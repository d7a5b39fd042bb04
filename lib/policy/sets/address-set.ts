import {
  type Address,
  bitsOf,
  type Family,
  lastAddressOf,
  networkOf,
  type Prefix,
} from '../prefix';
import { type Edges, edgesOf, type Interval, intervalsOf } from './edges';

/** Addresses of both families, on one line of numbers. */
export type AddressSet = Edges<bigint>;

// Far enough above IPv4 that no interval spans both families, and aligned for every prefix.
const IPV6_START = 1n << 128n;

export function addressPoint({ family, value }: Address): bigint {
  return family === 4 ? value : value + IPV6_START;
}

export function addressAt(point: bigint): Address {
  return point < IPV6_START
    ? { family: 4, value: point }
    : { family: 6, value: point - IPV6_START };
}

export function wholeFamily(family: Family): Prefix {
  return { family, value: 0n, length: 0 };
}

export function addressSet(prefixes: readonly Prefix[]): AddressSet {
  return edgesOf(
    prefixes.map((prefix) => [
      addressPoint(networkOf(prefix)),
      addressPoint(lastAddressOf(prefix)) + 1n,
    ]),
  );
}

export function countAddresses(set: AddressSet): bigint {
  return intervalsOf(set).reduce((count, [start, end]) => count + end - start, 0n);
}

/** The fewest prefixes that hold exactly the set. */
export function prefixesOf(set: AddressSet): Prefix[] {
  return intervalsOf(set).flatMap(splitIntoPrefixes);
}

function splitIntoPrefixes([start, end]: Interval<bigint>): Prefix[] {
  const family = start < IPV6_START ? 4 : 6;
  const offset = addressPoint(wholeFamily(family));
  const prefixes: Prefix[] = [];
  for (let next = start; next < end;) {
    let size = 1n;
    let length = bitsOf(family);
    while (next % (size * 2n) === 0n && next + size * 2n <= end) {
      size *= 2n;
      length -= 1;
    }
    prefixes.push({ family, value: next - offset, length });
    next += size;
  }
  return prefixes;
}

import { type Address, containsAddress, lastAddressOf, type Prefix } from './prefix';

/** Both ends are included. */
export interface Pool {
  readonly start: bigint;
  readonly end: bigint;
}

/** The addresses of a subnet that an interface can hold. */
export function usableRange(subnet: Prefix): Pool {
  const last = lastAddressOf(subnet).value;
  // A point-to-point subnet has no network or broadcast address to spare (RFC 3021, RFC 6164).
  if (last - subnet.value <= 1n) return { start: subnet.value, end: last };
  return { start: subnet.value + 1n, end: subnet.family === 4 ? last - 1n : last };
}

export function isUsable(subnet: Prefix, address: Address): boolean {
  return containsAddress(subnet, address) && poolHolds(usableRange(subnet), address.value);
}

/** As in Neutron: the first host in IPv4, the subnet-router address in IPv6. */
export function defaultGateway(subnet: Prefix): Address {
  const value = subnet.family === 4 ? usableRange(subnet).start : subnet.value;
  return { family: subnet.family, value };
}

/** Every usable address but the gateway. */
export function defaultPools(subnet: Prefix, gateway: Address | null): Pool[] {
  const usable = usableRange(subnet);
  if (!gateway || !poolHolds(usable, gateway.value)) return [usable];
  return [
    { start: usable.start, end: gateway.value - 1n },
    { start: gateway.value + 1n, end: usable.end },
  ].filter(({ start, end }) => start <= end);
}

export function poolHolds({ start, end }: Pool, value: bigint): boolean {
  return start <= value && value <= end;
}

export function poolsOverlap(pools: readonly Pool[]): boolean {
  const sorted = pools.toSorted((a, b) => (a.start < b.start ? -1 : 1));
  return sorted.some((pool, index) => pool.start <= (sorted[index - 1]?.end ?? -1n));
}

/** The address at `index`, counting through the pools in turn and wrapping round. */
export function addressAt(pools: readonly Pool[], index: bigint): bigint | undefined {
  const size = pools.reduce((sum, { start, end }) => sum + end - start + 1n, 0n);
  let offset = size === 0n ? 0n : index % size;
  for (const { start, end } of pools) {
    if (offset <= end - start) return start + offset;
    offset -= end - start + 1n;
  }
  return undefined;
}

/** Costs by the number taken, not by the size of the pools. */
export function firstFree(pools: readonly Pool[], taken: ReadonlySet<bigint>): bigint | undefined {
  for (const { start, end } of pools) {
    for (let value = start; value <= end; value++) {
      if (!taken.has(value)) return value;
    }
  }
  return undefined;
}

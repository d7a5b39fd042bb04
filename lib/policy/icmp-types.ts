import type { Family } from './prefix';

/** The common message types of RFC 792 and RFC 4443, under the names that nftables gives them. */
export const ICMP_TYPES: Readonly<Record<Family, ReadonlyMap<number, string>>> = {
  4: new Map([
    [0, 'echo-reply'],
    [3, 'destination-unreachable'],
    [5, 'redirect'],
    [8, 'echo-request'],
    [9, 'router-advertisement'],
    [10, 'router-solicitation'],
    [11, 'time-exceeded'],
    [12, 'parameter-problem'],
    [13, 'timestamp-request'],
    [14, 'timestamp-reply'],
  ]),
  6: new Map([
    [1, 'destination-unreachable'],
    [2, 'packet-too-big'],
    [3, 'time-exceeded'],
    [4, 'parameter-problem'],
    [128, 'echo-request'],
    [129, 'echo-reply'],
    [133, 'nd-router-solicit'],
    [134, 'nd-router-advert'],
    [135, 'nd-neighbor-solicit'],
    [136, 'nd-neighbor-advert'],
    [137, 'nd-redirect'],
  ]),
};

/** `echo-request`, `destination-unreachable code 4` or `type 42`. */
export function formatIcmp(family: Family, type: number, code: number | null): string {
  const name = ICMP_TYPES[family].get(type) ?? `type ${type}`;
  return code === null ? name : `${name} code ${code}`;
}

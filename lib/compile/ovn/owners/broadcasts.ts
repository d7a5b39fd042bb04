import {
  containsPrefix,
  formatAddress,
  hostPrefix,
  lastAddressOf,
  networkOf,
  parsePrefix,
  type Prefix,
} from '@/lib/policy/prefix';

import type { Surroundings } from './surroundings';

/** From /8 to /30. A longer subnet has no broadcast address. */
const LENGTHS = Array.from({ length: 23 }, (_, index) => 8 + index);

/** The addresses that may be a guest's subnet broadcast. Unless stated, its mask may be any. */
export function broadcastsOf(around: Surroundings, pinned: readonly Prefix[]): Prefix[] {
  const stated = (around.subnets ?? [])
    .flatMap((cidr) => parsePrefix(cidr) ?? [])
    .filter(({ family, length }) => family === 4 && LENGTHS.includes(length))
    .map(networkOf);
  const guessed = pinned
    .filter((own) => own.family === 4 && !stated.some((subnet) => containsPrefix(subnet, own)))
    .flatMap((own) =>
      LENGTHS.filter((length) => length < own.length).map((length) =>
        networkOf({ ...own, length }),
      ),
    );
  const byText = new Map(
    [...stated, ...guessed].map(lastAddressOf).map((last) => [formatAddress(last), last]),
  );
  return [...byText].flatMap(([text, last]) =>
    around.switch.hosts?.has(text) ? [] : hostPrefix(last),
  );
}

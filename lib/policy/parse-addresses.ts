import { accepted, type Parsed, quoted, refused } from './parsed';
import { formatPrefix, hasHostBits, networkOf, parsePrefix, type Prefix } from './prefix';

export interface TypedAddresses {
  /** With host bits cleared, each once, in the order typed. */
  readonly prefixes: readonly Prefix[];
  /** What was typed with host bits, as in `10.0.0.5/8`, and so means more than it seems to. */
  readonly widened: readonly { readonly text: string; readonly prefix: Prefix }[];
}

export function splitList(text: string): string[] {
  return text.split(/[\s,;]+/).filter((token) => token !== '');
}

/** Reads addresses and prefixes of both families, separated by commas, spaces or lines. */
export function parseAddresses(text: string): Parsed<TypedAddresses> {
  const networks = new Map<string, Prefix>();
  const widened = new Map<string, Prefix>();
  for (const token of splitList(text)) {
    const prefix = parsePrefix(token);
    if (!prefix)
      return refused(`${quoted(token)} is not an address or a prefix such as 192.0.2.0/24.`);
    networks.set(formatPrefix(networkOf(prefix)), networkOf(prefix));
    if (hasHostBits(prefix)) widened.set(token, prefix);
  }
  if (networks.size === 0) return refused('Enter addresses or prefixes such as 192.0.2.0/24.');
  return accepted({
    prefixes: [...networks.values()],
    widened: [...widened].map(([token, prefix]) => ({ text: token, prefix })),
  });
}

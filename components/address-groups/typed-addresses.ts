import { parseAddresses } from '@/lib/policy/parse-addresses';
import { formatHostOrPrefix } from '@/lib/policy/prefix';

/** The entries that the text stands for, written as the panel shows stored ones. */
export function addressesOf(text: string): string[] {
  const parsed = parseAddresses(text);
  return parsed.ok ? parsed.value.prefixes.map(formatHostOrPrefix) : [];
}

export function problemWith(text: string): string | undefined {
  const parsed = parseAddresses(text);
  return parsed.ok ? undefined : parsed.message;
}

export function partition(
  text: string,
  stored: readonly string[],
): { present: string[]; absent: string[] } {
  const known = new Set(stored);
  const typed = addressesOf(text);
  return {
    present: typed.filter((entry) => known.has(entry)),
    absent: typed.filter((entry) => !known.has(entry)),
  };
}

import { parseAddresses } from '@/lib/policy/parse-addresses';
import { formatHostOrPrefix } from '@/lib/policy/prefix';

const MOST_COMPARED = 1000;

/** The entries that the text stands for, written as the panel shows stored ones. */
export function addressesOf(text: string): string[] {
  const parsed = parseAddresses(text);
  return parsed.ok ? parsed.value.prefixes.map(formatHostOrPrefix) : [];
}

export function problemWith(text: string): string | undefined {
  const parsed = parseAddresses(text);
  return parsed.ok ? undefined : parsed.message;
}

/** What a form keeps of the entries, to tell what changed meanwhile. It compares them at each key, so a long list is only counted. */
export function compared(stored: string[]): string[] | number {
  return stored.length > MOST_COMPARED ? stored.length : stored;
}

export function partition(
  text: string,
  known: ReadonlySet<string>,
): { present: string[]; absent: string[] } {
  const typed = addressesOf(text);
  return {
    present: typed.filter((entry) => known.has(entry)),
    absent: typed.filter((entry) => !known.has(entry)),
  };
}

import { InvalidArgumentError } from 'commander';

import { hasHostBits, parsePrefix, type Prefix } from '@/lib/policy/prefix';

export function parseTrustedProxies(text: string): Prefix[] {
  const entries = text.split(',').map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry) => {
    const prefix = parsePrefix(entry);
    if (prefix && !hasHostBits(prefix)) return prefix;
    throw new InvalidArgumentError(`"${entry}" is not an address, or a network like 10.0.0.0/24.`);
  });
}

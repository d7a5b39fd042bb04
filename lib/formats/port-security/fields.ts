import { z } from 'zod';

import { parseMac } from '@/lib/policy/mac';
import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import {
  type Family,
  formatPrefix,
  hasHostBits,
  hostPrefix,
  networkOf,
  parsePrefix,
} from '@/lib/policy/prefix';

export const SPEC_LIMITS = {
  portsInRule: 64,
  rulesInDirection: 10_000,
  remotesInRule: 20_000,
  /** For each of `allowedIps`, `allowedIp6` and `addressPairs`. */
  addresses: 1000,
} as const;

/** A field that one of the policy's parsers reads. */
export function parsedBy<Input, Value>(
  input: z.ZodType<Input>,
  parse: (given: Input) => Parsed<Value>,
): z.ZodType<Value> {
  return input.transform((given, context) => {
    const parsed = parse(given);
    if (parsed.ok) return parsed.value;
    context.addIssue({ code: 'custom', message: parsed.message });
    return z.NEVER;
  });
}

/** Counts before it looks at the items, so that a huge list is refused quickly. */
export function listOf<Item>(item: z.ZodType<Item>, limit: number): z.ZodType<Item[]> {
  return z.array(z.unknown()).max(limit, `may have at most ${limit} entries`).pipe(z.array(item));
}

/** For lists where nothing is the narrow reading, so that a bare `key:` may mean it too. */
export function optionalList<Item>(item: z.ZodType<Item>, limit: number): z.ZodType<Item[]> {
  return listOf(item, limit)
    .nullish()
    .transform((items) => items ?? []);
}

/** YAML 1.1, which many tools still write, also has yes, no, on and off. */
export const flag = z.union(
  [z.boolean(), z.stringbool({ truthy: ['true', 'yes', 'on'], falsy: ['false', 'no', 'off'] })],
  'must be true or false',
);

/** Never starts with a dash or a dot, so that no program takes it for an option or a path. */
export const deviceName = z
  .string()
  .regex(/^\w[\w.-]*$/, 'must be a device name: letters, digits, "_", "." and "-"')
  .max(15, 'must have at most 15 characters, as every Linux device name does');

export const mac = parsedBy(z.string(), (text) => {
  const parsed = parseMac(text.trim());
  if (parsed) return accepted(parsed);
  return refused(`${quoted(text)} is not a unicast MAC address such as 52:54:00:ab:cd:ef`);
});

export function prefix(family?: Family): z.ZodType<string> {
  return parsedBy(z.string(), (text) => readPrefix(text, family));
}

export function readPrefix(text: string, family?: Family): Parsed<string> {
  const parsed = parsePrefix(text.trim());
  if (!parsed) return refused(`${quoted(text)} is not an IP address or prefix`);
  if (family && parsed.family !== family) {
    const home = family === 4 ? 'allowedIp6' : 'allowedIps';
    return refused(`${quoted(text)} is IPv${parsed.family}, and belongs in ${home}`);
  }
  if (!hasHostBits(parsed)) return accepted(formatPrefix(parsed));
  const [host, network] = [hostPrefix(parsed), networkOf(parsed)].map(formatPrefix);
  return refused(`${quoted(text)} is ambiguous: write ${host} for one host, ${network} for all`);
}

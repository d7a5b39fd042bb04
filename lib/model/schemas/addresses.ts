import { z } from 'zod';

import { parseMac } from '@/lib/policy/mac';
import { quoted } from '@/lib/policy/parsed';
import { formatAddress, formatPrefix, parseAddress, parsePrefix } from '@/lib/policy/prefix';

/** Schemas that turn an address's text into its typed value. */
function parsedWith<T>(
  parse: (text: string) => T | undefined,
  expected: string,
): z.ZodType<T, string> {
  return z.string().transform((text, context) => {
    const value = parse(text);
    if (value !== undefined) return value;
    context.addIssue({ code: 'custom', message: `${quoted(text)} is not ${expected}` });
    return z.NEVER;
  });
}

export const ipAddress = parsedWith(parseAddress, 'a valid IP address');
export const ipPrefix = parsedWith(parsePrefix, 'a valid IP address or prefix');
export const macAddress = parsedWith(parseMac, 'a valid unicast MAC address');

/** Gives canonical text, with a length only if one was typed: clients expect their own form back. */
export const hostOrPrefix = parsedWith((text) => {
  const prefix = parsePrefix(text);
  return prefix && (text.includes('/') ? formatPrefix(prefix) : formatAddress(prefix));
}, 'a valid IP address or prefix');

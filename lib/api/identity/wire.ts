import { z } from 'zod';

import type { PublicCall } from '@/lib/api/route';
import { flag, text, validate } from '@/lib/model/validate';

export const selfLink = z.object({ self: z.string() });
export const named = z.object({ id: z.string(), name: z.string() });
export const namedInDomain = named.extend({ domain: named });

export const NAME_QUERY = { name: 'Only the one with exactly this name.' };
export const LIST_QUERY = {
  ...NAME_QUERY,
  enabled: 'Only those that are enabled (true), or disabled (false).',
  domain_id: 'There is one domain, `default`; any other gives an empty list.',
};

export function linksTo({ origin }: PublicCall, path: string): z.output<typeof selfLink> {
  return { self: `${origin}/v3/${path}` };
}

export function listOf(key: string, item: z.ZodType): z.ZodType {
  return z.object({
    [key]: z.array(item),
    links: selfLink.extend({ next: z.null(), previous: z.null() }),
  });
}

/** Keystone does not page its lists. */
export function listReply(call: PublicCall, key: string, items: object[]): object {
  const { pathname, search } = new URL(call.request.url);
  const links = { self: call.origin + pathname + search, next: null, previous: null };
  return { [key]: items, links };
}

/** The object under `key` in the request's body. */
export async function unwrap(call: PublicCall, key: string): Promise<unknown> {
  return validate(z.object({ [key]: z.looseObject({}) }), await call.json())[key];
}

export function pathText(call: PublicCall, name: string): string {
  return validate(z.object({ [name]: text }), { [name]: call.param(name) })[name] ?? '';
}

export function queryText(call: PublicCall, name: string): string | undefined {
  const input = { [name]: call.query.get(name) ?? undefined };
  return validate(z.object({ [name]: text.optional() }), input)[name];
}

export function listFilter(call: PublicCall): { name?: string; enabled?: boolean } {
  const filter = z.object({ name: text.optional(), enabled: flag.optional() });
  return validate(filter, Object.fromEntries(call.query));
}

/** Some clients print an absent domain as "None". */
export function inAskedDomain<T>(call: PublicCall, items: T[]): T[] {
  return [null, 'default', 'None'].includes(call.query.get('domain_id')) ? items : [];
}

/** Keystone writes microseconds, and some clients insist on them. */
export function keystoneTime(time: Date | string): string {
  return new Date(time).toISOString().replace('Z', '000Z');
}

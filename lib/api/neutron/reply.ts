import { z } from 'zod';

import type { ListQuery } from '@/lib/resources/common/listing';

import type { Call } from '../route';

export const links = z.array(z.object({ rel: z.enum(['next', 'previous']), href: z.string() }));

type Link = z.infer<typeof links>[number];

/** Keeps the attributes that `fields=` asks for, or all of them. */
export function pickFields(object: object, query: URLSearchParams): object {
  const fields = query.getAll('fields').filter((field) => field !== '');
  if (fields.length === 0) return object;
  return Object.fromEntries(Object.entries(object).filter(([key]) => fields.includes(key)));
}

/** The link onwards appears only on a full page; the link back always does. */
export function pageLinks(
  { origin, request }: Call,
  items: readonly { id: string }[],
  { limit, reverse = false }: NonNullable<ListQuery['page']>,
): Link[] {
  const link = (rel: Link['rel'], marker: string | undefined): Link => {
    const { pathname, searchParams } = new URL(request.url);
    searchParams.delete('marker');
    searchParams.delete('page_reverse');
    searchParams.set('limit', String(limit));
    if (marker) searchParams.set('marker', marker);
    if (rel === 'previous') searchParams.set('page_reverse', 'True');
    return { rel, href: `${origin}${pathname}?${searchParams}` };
  };
  const isFull = items.length === limit;
  return [
    ...(isFull || reverse ? [link('next', items.at(-1)?.id)] : []),
    ...(isFull || !reverse ? [link('previous', items[0]?.id)] : []),
  ];
}

import type { Target } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';
import type { ListQuery } from '@/lib/resources/common/listing';

import type { Call } from '../route';

export const LIST_PARAMETERS = {
  fields: 'Show only this attribute; may be repeated',
  sort_key: 'Sort by this attribute; may be repeated, each with a sort_dir',
  sort_dir: 'asc or desc',
  limit: 'The size of a page; 0 or absent for no paging',
  marker: 'The id of the last item of the page before',
  page_reverse: 'true for the page before the marker',
};

/** The object that the path names, and the revision that `If-Match` asks for. */
export function targetOf({ param, request }: Call): Target {
  const id = param('id');
  const header = request.headers.get('if-match');
  if (header === null || header.trim() === '*') return { id };
  const [, revision] = /^\s*"?revision_number=(\d{1,9})"?\s*$/.exec(header) ?? [];
  if (revision !== undefined) return { id, revision: Number(revision) };
  // Neutron ignores other forms, which turns a guarded write into an unguarded one.
  const message = `If-Match takes revision_number=N, not ${quoted(header)}.`;
  throw fieldError('BadRequest', 'If-Match', message);
}

/** Takes the attributes out of `{"security_group": {...}}`. */
export function unwrap(body: unknown, name: string): unknown {
  if (!hasKey(body, name)) {
    throw new ServiceError('HTTPBadRequest', `The body must be {"${name}": {...}}.`);
  }
  // An attribute left outside the envelope would be dropped, and the rule be wider than meant.
  const stray = Object.keys(body).find((key) => key !== name);
  if (stray === undefined) return body[name];
  throw fieldError('HTTPBadRequest', stray, `${quoted(stray)} stands outside "${name}".`);
}

export function hasKey<Key extends string>(body: unknown, key: Key): body is Record<Key, unknown> {
  return typeof body === 'object' && body !== null && Object.hasOwn(body, key);
}

export function listQueryOf(query: URLSearchParams): ListQuery {
  const keys = [...new Set(query.keys())].filter((key) => !Object.hasOwn(LIST_PARAMETERS, key));
  return {
    filters: Object.fromEntries(keys.map((key) => [key, query.getAll(key)])),
    sort: sortOf(query),
    page: pageOf(query),
  };
}

function sortOf(query: URLSearchParams): ListQuery['sort'] {
  const [keys, directions] = [query.getAll('sort_key'), query.getAll('sort_dir')];
  if (keys.length !== directions.length || directions.some((dir) => !/^(asc|desc)$/.test(dir))) {
    throw fieldError('HTTPBadRequest', 'sort_dir', 'Give each sort_key a sort_dir: asc or desc.');
  }
  return keys.map((key, index) => ({ key, descending: directions[index] === 'desc' }));
}

function pageOf(query: URLSearchParams): ListQuery['page'] {
  const limit = query.get('limit') ?? '0';
  if (!/^\d{1,9}$/.test(limit)) {
    throw fieldError('BadRequest', 'limit', `limit must be 0 or more, not ${quoted(limit)}.`);
  }
  if (Number(limit) === 0) return undefined;
  return {
    limit: Number(limit),
    marker: query.get('marker') ?? undefined,
    reverse: query.get('page_reverse')?.toLowerCase() === 'true',
  };
}

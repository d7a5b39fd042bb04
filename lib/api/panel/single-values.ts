import { fieldError } from '@/lib/model/errors';
import { firstRepeat } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

/** Refuses a repeated parameter: keeping one of its values would answer another question. */
export function singleValues(query: URLSearchParams): Record<string, string> {
  const repeated = firstRepeat([...query.keys()]);
  if (repeated === undefined) return Object.fromEntries(query);
  throw fieldError('HTTPBadRequest', repeated, `${quoted(repeated)} is given more than once.`);
}

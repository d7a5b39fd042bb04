import { fieldError } from '@/lib/model/errors';
import { parsePrefix } from '@/lib/policy/prefix';

import type { Question } from './schema';

export type End = 'from' | 'to';
export type Ends = Pick<Question, 'port_id' | 'direction' | 'remote_ip' | 'remote_port_id'>;

/** Reads a sender and a receiver as people give them: each an address, or names an interface. */
export async function readEnds(
  typed: Record<End, string>,
  resolve: (reference: string, end: End) => Promise<{ id: string }>,
): Promise<Ends> {
  const idAt = async (end: End): Promise<string | undefined> => {
    const text = typed[end].trim();
    if (text === '') throw fieldError('HTTPBadRequest', end, 'Give an interface or an address.');
    // A prefix counts, so that it is refused as a prefix and not as an unknown name.
    return parsePrefix(text) ? undefined : (await resolve(text, end)).id;
  };
  const [from, to] = [await idAt('from'), await idAt('to')];
  if (from && to) return { port_id: from, direction: 'egress', remote_port_id: to };
  if (from) return { port_id: from, direction: 'egress', remote_ip: typed.to };
  if (to) return { port_id: to, direction: 'ingress', remote_ip: typed.from };
  throw fieldError('HTTPBadRequest', 'to', 'One end must be an interface, given by name or id.');
}

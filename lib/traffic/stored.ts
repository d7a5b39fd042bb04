import type { Selectable } from 'kysely';

import type { Tables } from '@/lib/db/query';
import { storedPrefix } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import type { Conversation, Shape } from '@/lib/policy/traffic/conversation';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const KEPT_DAYS = 30;

export type ConversationRow = Selectable<Tables['conversations']>;

export function toConversation(
  row: Pick<
    ConversationRow,
    'shape' | 'direction' | 'protocol' | 'remote' | 'first_place' | 'last_place'
  >,
): Conversation {
  return {
    shape: row.shape as Shape,
    direction: row.direction as Direction,
    protocol: row.protocol,
    remote: storedPrefix(row.remote),
    places: [row.first_place, row.last_place],
  };
}

export function startOf(spanMs: number, time: number): Date {
  return new Date(time - (time % spanMs));
}

export function keptSince(): Date {
  return new Date(Date.now() - KEPT_DAYS * DAY_MS);
}

import { z } from 'zod';

/** Where a list goes on. Nothing in it moves while traffic is recorded. */
export interface Cursor {
  /** The first page's, so that an age such as 15m lets no row slip out. */
  since: Date;
  /** Undefined at the start. */
  after?: { listedAt: Date; id: string };
  /** The rows of a first page that was ordered by last use, which may be anywhere in the list. */
  shown: readonly string[];
}

const FORM = /^(\d{1,13})(?:\.(\d{1,13})\.([\w-]{22}))?~((?:[\w-]{22}){0,100})$/;

const pack = (id: string): string =>
  Buffer.from(id.replaceAll('-', ''), 'hex').toString('base64url');
const unpack = (packed: string): string => Buffer.from(packed, 'base64url').toString('hex');

export function formatCursor({ since, after, shown }: Cursor): string {
  const place = after ? `.${after.listedAt.getTime()}.${pack(after.id)}` : '';
  return `${since.getTime()}${place}~${shown.map(pack).join('')}`;
}

export const cursorInput = z
  .string()
  .regex(FORM, 'must be the next_cursor of an earlier answer')
  .transform((given): Cursor => {
    const [, since, time, id, shown] = FORM.exec(given) ?? [];
    return {
      since: new Date(Number(since)),
      after: id ? { listedAt: new Date(Number(time)), id: unpack(id) } : undefined,
      shown: shown?.match(/.{22}/g)?.map(unpack) ?? [],
    };
  });

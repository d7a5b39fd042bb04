import type { z } from 'zod';

import { globalRow, type LiveRows } from './northbound';

/** What a write sets in NB_Global's labels. Undefined removes a label. */
export type NoteLabels = Record<string, string | undefined>;

/**
 * Something that the next server must know. It is a label of NB_Global, so it commits with the change
 * that it is about.
 */
export class Note<Entry> {
  private readonly key: string;

  constructor(
    private readonly live: LiveRows,
    installationId: string,
    name: string,
    private readonly entry: z.ZodType<Entry>,
  ) {
    this.key = `portcullis:${installationId}:${name}`;
  }

  get text(): string | undefined {
    return globalRow(this.live)?.external_ids.get(this.key);
  }

  /** A label that someone has damaged reads as empty. */
  read(): Entry[] {
    try {
      return this.entry.array().parse(JSON.parse(this.text ?? '[]'));
    } catch {
      return [];
    }
  }

  /** No label if OVN holds this text already. */
  changeTo(text: string | undefined): NoteLabels {
    return text === this.text ? {} : { [this.key]: text };
  }
}

export function noteText(entries: readonly unknown[]): string | undefined {
  return entries.length > 0 ? JSON.stringify(entries) : undefined;
}

/** What a parser of typed text gives back: the value, or a sentence that says how to mend it. */
export type Parsed<T> = { ok: true; value: T } | { ok: false; message: string };

export function accepted<T>(value: T): Parsed<T> {
  return { ok: true, value };
}

export function refused(message: string): Parsed<never> {
  return { ok: false, message };
}

/** Quotes a user's text for a message, cut short so that a huge input cannot flood it. */
export function quoted(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

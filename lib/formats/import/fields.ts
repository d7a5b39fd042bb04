import { quoted } from '@/lib/policy/parsed';

import { skip } from './builder';

// The joiners U+200C and U+200D stay: emoji and several scripts need them. NULs pad fixed widths.
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]|(?<!\0)\0+$/g;
const TRUE = /^(true|yes|y|on|1|enabled)$/i;
const FALSE = /^(false|no|n|off|0|disabled)$/i;

/** `IP Range`, `ip_range` and `ipRange` are one heading. */
export function headingKey(heading: string): string {
  const letters = /^[\w ]*$/.test(heading) ? heading : heading.normalize('NFKD');
  return letters.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A row or a JSON object, read by `headingKey`. A value of the wrong type skips the entry. */
export class Fields {
  constructor(private readonly values: ReadonlyMap<string, unknown>) {}

  static of(value: unknown): Fields {
    if (!isRecord(value)) skip('It is not an object with fields.');
    const values = new Map<string, unknown>();
    for (const name of Object.keys(value)) {
      const key = headingKey(name);
      if (values.has(key)) skip(`It has the field ${quoted(name)} twice.`);
      values.set(key, value[name]);
    }
    return new Fields(values);
  }

  keys(): string[] {
    return [...this.values.keys()];
  }

  has(key: string): boolean {
    return this.values.has(key);
  }

  raw(key: string): unknown {
    return this.values.get(key);
  }

  /** Trimmed, and empty for what is absent or null. */
  text(key: string): string {
    return cleanText(this.values.get(key), key);
  }

  /** One of a fixed set of words, in whatever case or width it was typed. */
  keyword(key: string): string {
    return this.text(key)
      .normalize('NFKC')
      .toLowerCase()
      .replace(/(?<=\w)\.$/, '');
  }

  list(key: string): unknown[] {
    const value = this.values.get(key) ?? [];
    return Array.isArray(value) ? value : skip(`Its ${key} must be a list.`);
  }

  flag(key: string): boolean | undefined {
    const text = this.text(key);
    if (text === '') return undefined;
    if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
    return skip(`${quoted(text)} is not yes or no, as ${key} must be.`);
  }
}

export function cleanText(value: unknown, name: string): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'object') skip(`Its ${name} must be one value, not a list or an object.`);
  const text = String(value);
  if (/^[ -~]*$/.test(text)) return text.trim();
  const spaced = text.replace(INVISIBLE, '').replace(/[\u00a0\u202f]/g, ' ');
  if (/[\0\p{Surrogate}]/u.test(spaced)) skip(`Its ${name} holds a NUL or a broken character.`);
  return spaced.normalize('NFC').trim();
}

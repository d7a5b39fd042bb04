import { createHash } from 'node:crypto';

import type { HostObject } from '@/lib/formats/agent-protocol';

export function digestOf(value: object): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** The version depends on the content alone, so every server arrives at the same one. */
export function versioned(object: Omit<HostObject, 'version'>): HostObject {
  return { ...object, version: digestOf(object) };
}

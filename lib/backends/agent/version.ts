import { createHash } from 'node:crypto';

import type { HostObject } from '@/lib/formats/agent-protocol';

export function digestOf(value: object): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** The version depends on the content alone, so every server arrives at the same one. */
export function versioned(
  object: Omit<HostObject, 'version'>,
  ofOperatorRules?: string,
): HostObject {
  const own = digestOf(object);
  return { ...object, version: ofOperatorRules ? `${own}-${ofOperatorRules.slice(0, 16)}` : own };
}

/** Whether two versions of an object differ at most in the operator rules that it names. */
export function hasSameBody(version: string, other: string | undefined): boolean {
  return version.split('-')[0] === other?.split('-')[0];
}

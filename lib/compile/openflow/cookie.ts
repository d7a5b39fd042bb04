/**
 * A cookie is 16 bits that mark the flow as ours, 16 of the owner's id, and 32 that fingerprint the
 * flows. An object's id is also its conntrack zone.
 */
const MARK = '5053';

/** The owner of the flows that all objects of a bridge share. */
export const BRIDGE_ID = 0;

/** The owner of a closed bridge's gate and forwarding. */
export const GATE_ID = 1;

/** The owner of the flows in which the switch itself notes where a MAC is. */
export const LEARNED_ID = 2;
export const LEARNED_COOKIE = `0x${MARK}${hex(LEARNED_ID, 4)}00000000`;

/** The owner of the flows that report drops. They are the traffic watcher's, and no guard needs them. */
export const WATCH_ID = 3;

/** The owners of the operator rules and address lists that a bridge's guards share. */
export const SHARED_IDS = { first: 0x10, last: 0x7fff } as const;

/** Zones are shared by all bridges and by OVN, which hands them out from 1 upwards. */
export const OBJECT_IDS = { first: 0xc000, last: 0xfffe } as const;

/** Selects every flow of ours. */
export const OUR_COOKIES = `0x${MARK}000000000000/0xffff000000000000`;

/** Selects the flows of all objects. */
export const OBJECT_COOKIES = `0x${MARK}c00000000000/0xffffc00000000000`;

/** Selects every version of one owner's flows. */
export function cookiesOf(id: number): string {
  return `0x${MARK}${hex(id, 4)}00000000/0xffffffff00000000`;
}

export function cookieFor(id: number, flows: readonly string[]): string {
  return `0x${MARK}${hex(id, 4)}${hex(fingerprint(flows.join('\n')), 8)}`;
}

/** The id in a cookie that the switch printed, or undefined if the flow is someone else's. */
export function ownerOf(cookie: string): number | undefined {
  const isOurs = cookie.length === 18 && cookie.startsWith(`0x${MARK}`);
  return isOurs ? Number.parseInt(cookie.slice(6, 10), 16) : undefined;
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

/** FNV-1a. A collision does no harm, since flows are compared by their content too. */
export function fingerprint(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 0;
}

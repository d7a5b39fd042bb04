import type { PortSecuritySpec } from './spec';

interface Pinned {
  metadata: { name: string };
  spec: PortSecuritySpec;
}

export interface PinConflict {
  field: 'tap' | 'allowedMac';
  message: string;
}

/** Says why an object cannot join others on one host. One of the same name is its older version. */
export function findPinConflict(
  { metadata, spec }: Pinned,
  others: Iterable<Pinned>,
): PinConflict | undefined {
  for (const { metadata: holder, spec: held } of others) {
    if (holder.name === metadata.name) continue;
    const pinned = `is already pinned on ${held.bridge} by ${holder.name}`;
    if (held.tap === spec.tap) return { field: 'tap', message: `${spec.tap} ${pinned}` };
    if (held.bridge === spec.bridge && held.allowedMac === spec.allowedMac) {
      return { field: 'allowedMac', message: `${spec.allowedMac} ${pinned}` };
    }
  }
  return undefined;
}

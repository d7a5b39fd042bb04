import type { PortSet } from '@/lib/policy/port-set';

import type { Masked } from './match';

const ALL_BITS = 0xffff;

/** OpenFlow has no ranges. These are the fewest aligned blocks that hold exactly the set's ports. */
export function portMasks(ports: PortSet): Masked[] {
  const masks: Masked[] = [];
  for (const { min, max } of ports) {
    for (let value = min; value <= max;) {
      let size = value & -value;
      while (value + size - 1 > max) size /= 2;
      masks.push({ value, mask: ALL_BITS - (size - 1) });
      value += size;
    }
  }
  return masks;
}

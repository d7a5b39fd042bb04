import type { PolicyTarget } from '@/lib/policy/operator/policy';

import { numberedUuid } from './names';

/** What operator rules must know of a switch port. */
export interface PolicedPort extends PolicyTarget {
  /** Its row. */
  readonly uuid: string;
  /** It is under no default deny: its port security is off, or it is in monitor mode. */
  readonly isOpen: boolean;
  readonly isStateless: boolean;
  /** An agent watches it, though monitor mode keeps it out of its slot. */
  readonly isWatchedOpen?: boolean;
  /** Port_Groups that it must join while any operator rule applies to it, and is not in otherwise. */
  readonly alsoIn: readonly string[];
}

/** The Port_Group of every interface. */
export function everyPortUuid(installationId: string): string {
  return numberedUuid(installationId, 0x400);
}

import type { Operation } from '@/lib/ovsdb';

import type { Differences } from './differences';
import { globalRow, type LiveRows, type NorthboundClient } from './northbound';
import { isCountable, isInRange, leapFrom, REACH, SEQUENCE_LEAP } from './sequence';

interface NumberingParts {
  client: NorthboundClient;
  installationId: string;
  differences: Pick<Differences, 'setbacks'>;
  /** The `nb_cfg` of the southbound database and of each chassis, unless it is out of sight. */
  reported(): number[] | undefined;
  /** Asks for a write. */
  wake(): void;
}

/** How one transaction moves `nb_cfg` on. */
export interface Advance {
  operations: Operation[];
  committed(): void;
}

/** So long a dead chassis can keep the count from coming down. */
const PATIENCE_MS = 10_000;

const uncheckedKey = (installationId: string): string => `portcullis:${installationId}:unchecked`;

/** The count has leapt while no chassis's number could be seen, and may have landed below one. */
export function isCountUnchecked(live: LiveRows, installationId: string): boolean {
  return globalRow(live)?.external_ids.has(uncheckedKey(installationId)) ?? false;
}

/**
 * Picks each write's `nb_cfg`. A wipe or a restore takes the count back, and the number that a
 * stalled chassis holds from before must never pass for a new one.
 */
export class Numbering {
  /** How many of the count's setbacks our writes have leapt clear of. */
  private setbacksCleared = 0;
  private patience: NodeJS.Timeout | undefined;
  private isOutOfPatience = false;
  private hasComeDown = false;

  constructor(private readonly parts: NumberingParts) {}

  /** The count must move, even with no row to change. */
  get needsWrite(): boolean {
    if (this.mustComeDown() || this.canCheck()) return true;
    // A number just above ours may only be newer than our copy of the northbound database.
    return this.isThreatened(this.mayHaveGoneBack() ? 0 : SEQUENCE_LEAP);
  }

  /** Needs the row of NB_Global, or its insertion earlier in the transaction. */
  advance(uuid: string): Advance {
    const { client, installationId, differences } = this.parts;
    const [issued, reported, { setbacks }] = [this.issued(), this.parts.reported(), differences];
    const comesDown = this.mustComeDown() || !isCountable(issued);
    const leaps = comesDown || this.mayHaveGoneBack() || this.canCheck() || this.isThreatened(0);
    const next = leaps ? leapFrom(comesDown ? 0 : issued, reported ?? []) : issued + 1;

    const key = uncheckedKey(installationId);
    const external_ids = !leaps ? {} : reported ? { delete: [key] } : { set: { [key]: 'true' } };
    const add = comesDown ? 0 : next - issued;
    return {
      operations: [
        ...(comesDown ? this.comeDown(uuid, issued, next) : []),
        client.ops.mutate('NB_Global', uuid, { nb_cfg: { add }, external_ids }),
      ],
      committed: () => {
        this.setbacksCleared = setbacks;
        this.hasComeDown ||= comesDown;
      },
    };
  }

  close(): void {
    clearTimeout(this.patience);
  }

  private comeDown(uuid: string, issued: number, next: number): Operation[] {
    const { ops } = this.parts.client;
    // Whoever raises the count meanwhile would wait for ever for its number.
    const unmoved = isCountable(issued) ? [ops.wait('NB_Global', [['nb_cfg', '==', issued]])] : [];
    return [...unmoved, ops.update('NB_Global', uuid, { nb_cfg: next })];
  }

  /** It waits until every chassis is level, since then no `ovn-nbctl --wait` is under way. */
  private mustComeDown(): boolean {
    const global = globalRow(this.parts.client);
    if (!global || isInRange(global.nb_cfg)) {
      clearTimeout(this.patience);
      [this.patience, this.isOutOfPatience] = [undefined, false];
      return false;
    }
    this.patience ??= setTimeout(() => {
      this.isOutOfPatience = true;
      this.parts.wake();
    }, PATIENCE_MS).unref();
    // Only once without a pause: a program that keeps raising it must not be answered in a loop.
    return this.isOutOfPatience || (!this.hasComeDown && global.hv_cfg === global.nb_cfg);
  }

  private canCheck(): boolean {
    const { client, installationId, reported } = this.parts;
    return isCountUnchecked(client, installationId) && reported() !== undefined;
  }

  /** Some chassis holds a number that is yet to be issued, and that the count could soon reach. */
  private isThreatened(margin: number): boolean {
    const issued = this.issued();
    const reported = this.parts.reported() ?? [];
    return reported.some((number) => number > issued + margin && number <= issued + REACH);
  }

  private mayHaveGoneBack(): boolean {
    return this.parts.differences.setbacks > this.setbacksCleared;
  }

  private issued(): number {
    return globalRow(this.parts.client)?.nb_cfg ?? 0;
  }
}

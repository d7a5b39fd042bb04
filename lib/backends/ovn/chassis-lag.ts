import { isDead } from '@/lib/binding/liveness';

/** A chassis sends no heartbeat. It is dead when it has long had work to do, and has done none. */
export class ChassisLag {
  private stalls = new Map<string, { sequence: number; since: number }>();

  /** `sequences` are the chassis's `nb_cfg`, and `newest` is the southbound database's. */
  note(sequences: ReadonlyMap<string, number>, newest: number, now = Date.now()): void {
    const behind = [...sequences].filter(([, sequence]) => sequence < newest);
    this.stalls = new Map(
      behind.map(([name, sequence]) => {
        const known = this.stalls.get(name);
        return [name, known?.sequence === sequence ? known : { sequence, since: now }];
      }),
    );
  }

  isDead(name: string, now = Date.now()): boolean {
    return isDead(this.stalls.get(name)?.since, now);
  }
}

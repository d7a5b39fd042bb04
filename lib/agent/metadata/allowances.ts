/** A boot takes cloud-init about 20 connections and as many requests. Each costs one turn. */
export const GUEST_LIMITS = { connections: 16, turnsAtOnce: 200, turnsPerSecond: 50 } as const;

const { connections, turnsAtOnce, turnsPerSecond } = GUEST_LIMITS;

/** A minute's turns. */
const DEEPEST_DEBT = 60 * turnsPerSecond;

interface Allowance {
  open: number;
  turns: number;
  countedAt: number;
}

/** What each guest may still ask of the service, so that none can starve the others. */
export class Allowances {
  private readonly byGuest = new Map<string, Allowance>();

  constructor(private readonly now: () => number = () => performance.now()) {}

  /** Gives a function to call once the connection has closed, or undefined to refuse it. */
  connect(guest: string): (() => void) | undefined {
    const allowance = this.of(guest);
    if (allowance.open >= connections || allowance.turns < 1) return undefined;
    allowance.turns--;
    allowance.open++;
    return () => void allowance.open--;
  }

  /** A refused request costs a turn too: one read may bring thousands, and all are parsed. */
  takeTurn(guest: string): boolean {
    const allowance = this.of(guest);
    allowance.turns = Math.max(-DEEPEST_DEBT, allowance.turns - 1);
    return allowance.turns >= 0;
  }

  /** Forgets the guests that have their whole allowance again. */
  sweep(): void {
    for (const guest of this.byGuest.keys()) {
      const { open, turns } = this.of(guest);
      if (open === 0 && turns === turnsAtOnce) this.byGuest.delete(guest);
    }
  }

  private of(guest: string): Allowance {
    const now = this.now();
    const allowance = this.byGuest.get(guest) ?? { open: 0, turns: turnsAtOnce, countedAt: now };
    const earned = ((now - allowance.countedAt) / 1000) * turnsPerSecond;
    allowance.turns = Math.min(turnsAtOnce, allowance.turns + earned);
    allowance.countedAt = now;
    this.byGuest.set(guest, allowance);
    return allowance;
  }
}

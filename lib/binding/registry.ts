import { entriesOf } from '@/lib/compile/backends/rack-switch';

import type { Drivers, MechanismDriver } from './drivers';
import { EXTENSION_DRIVERS } from './extensions';
import { MECHANISM_DRIVERS } from './mechanisms';
import { TOR } from './mechanisms/tor';
import type { Host, Level, Port, Target } from './model';
import { enforcersOf, type Verdict } from './validate';

export const DEFAULT_DRIVER_ORDER: readonly string[] = MECHANISM_DRIVERS.map(({ name }) => name);

/** A driver that has left the order takes no new interface, but still answers for its old ones. */
export const ALL_DRIVERS: Drivers = {
  mechanisms: MECHANISM_DRIVERS,
  extensions: EXTENSION_DRIVERS,
};

export function driversIn(order: readonly string[]): Drivers {
  return { ...ALL_DRIVERS, mechanisms: order.flatMap((name) => driverNamed(name) ?? []) };
}

export function backendOf(levels: readonly Level[], host: Host): Target | undefined {
  return levels.map(({ driver }) => driverNamed(driver)?.backend(host)).findLast(Boolean);
}

/** Whether a change to the interface's rules could be more than its drivers can enforce. */
export function dependsOnRules(levels: readonly Level[]): boolean {
  return !driverNamed(levels.at(-1)?.driver)?.takesAnyRule;
}

/** What the interface takes of its rack switch's budget. One enforced lower down takes nothing. */
export function entriesCharged({ rules = [] }: Port, verdicts: readonly Verdict[]): number {
  return verdicts.flatMap(enforcersOf).includes(TOR) ? entriesOf(rules) : 0;
}

function driverNamed(name: string | undefined): MechanismDriver | undefined {
  return MECHANISM_DRIVERS.find((driver) => driver.name === name);
}

import {
  admits,
  GROUPS,
  GUESTS,
  INTERFACES,
  isFilteredBy,
  nameOf,
  type Policy,
  type Probe,
  type Rule,
  rulesOn,
} from './policy';

/** What someone else's change to the northbound database may do until it is repaired. */
export type Harm = 'drops' | 'drops or admits';

export interface Expectation {
  mayPass(probe: Probe): boolean;
  mustPass(probe: Probe): boolean;
}

/**
 * Says which packets may pass and which must. A switch may hold any policy from the last one that
 * was shown as enforced up to the last one that was sent, and no other.
 */
export class Oracle {
  /** Every policy so far. The last is in doubt while its write has no answer. */
  private readonly versions: Policy[];
  private isInDoubt = false;
  /** The oldest version that a guest's switch may still hold, in whole or for one group or rule. */
  private readonly floors = new Map<string, number>();
  /** Each lists the guests that have not been shown as enforced since the server could see it. */
  private readonly damages: { harm: Harm; isVisible: boolean; guests: Set<string> }[] = [];

  constructor(first: Policy) {
    this.versions = [first];
  }

  /** The newest policy that is known to be stored. */
  get stored() {
    return this.versions[this.storedVersion];
  }

  private get storedVersion() {
    return this.versions.length - (this.isInDoubt ? 2 : 1);
  }

  beginWrite(after: Policy) {
    this.versions.push(after);
    this.isInDoubt = true;
  }

  endWrite(wasStored: boolean) {
    if (!wasStored) this.versions.pop();
    this.isInDoubt = false;
  }

  /** Call before the change, and call the result once news of it can have reached the server. */
  beginDamage(harm: Harm) {
    const guests = new Set(GUESTS.filter((guest) => INTERFACES[guest].backend === 'ovn'));
    const damage = { harm, isVisible: false, guests };
    this.damages.push(damage);
    return () => void (damage.isVisible = true);
  }

  /** Call before asking for statuses, and give the result the objects that are shown as enforced. */
  beginQuestion() {
    const version = this.storedVersion;
    const visible = this.damages.filter(({ isVisible }) => isVisible);
    return (enforced: string[]) => {
      const before = JSON.stringify([...this.floors]);
      for (const name of enforced) {
        for (const key of this.spokenFor(name, version)) {
          this.floors.set(key, Math.max(version, this.floors.get(key) ?? 0));
        }
        for (const { guests } of visible) guests.delete(name);
      }
      return { isNews: JSON.stringify([...this.floors]) !== before };
    };
  }

  /** Call before sending packets. The result allows for writes and damage that come later. */
  expect(): Expectation {
    const floors = new Map(this.floors);
    const unrepaired = this.damages.map(({ harm, guests }) => ({ harm, guests: new Set(guests) }));
    const harmsTo = (guest: string) =>
      [
        ...unrepaired.filter(({ guests }) => guests.has(guest)),
        ...(INTERFACES[guest].backend === 'ovn' ? this.damages.slice(unrepaired.length) : []),
      ].map(({ harm }) => harm);
    const possible = (guest: string, rule?: Rule) => {
      const keys = [guest, ...(rule ? [`${guest} ${rule.group}`, `${guest} ${nameOf(rule)}`] : [])];
      return this.versions.slice(Math.max(...keys.map((key) => floors.get(key) ?? 0)));
    };
    const candidates = (guest: string) => possible(guest).flatMap((each) => rulesOn(each, guest));

    return {
      mayPass: (probe) =>
        harmsTo(probe.guest).includes('drops or admits') ||
        candidates(probe.guest).some((rule) =>
          possible(probe.guest, rule).some((policy) => admits(policy, rule, probe)),
        ),
      mustPass: (probe) =>
        harmsTo(probe.guest).length === 0 &&
        rulesOn(this.stored, probe.guest).some((rule) =>
          possible(probe.guest, rule).every((policy) => admits(policy, rule, probe)),
        ),
    };
  }

  /** A shared object's status speaks for the guests that used it all through the question. */
  private spokenFor(name: string, version: number) {
    if (GUESTS.includes(name)) return [name];
    const during = this.versions.slice(version);
    const users = (group: string) =>
      GUESTS.filter((guest) => during.every((policy) => isFilteredBy(policy, guest, group)));
    if (GROUPS.includes(name)) return users(name).map((guest) => `${guest} ${name}`);
    return Object.values(during[0].rules)
      .filter(({ ports, remote }) => ports === name || remote === name)
      .filter((rule) => during.every(({ rules }) => nameOf(rule) in rules))
      .flatMap((rule) => users(rule.group).map((guest) => `${guest} ${nameOf(rule)}`));
  }
}

import { addressSetUuid } from '@/lib/compile/ovn/names';
import { type Family, parsePrefix } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import { type AddressSet, addressSet } from '@/lib/policy/sets/address-set';
import { meets } from '@/lib/policy/sets/edges';
import { type TrafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

import type { DesiredState } from '../desired';
import { aclTraffic, DIRECTIONS, inAnyGroup, type RuleAcl, setNamedBy } from './acl-traffic';
import { addressesOf } from './revise';

/** The groups' rows, live or desired. */
export interface GroupRows {
  aclsOf(group: string): readonly RuleAcl[];
  entriesOf(setName: string): Iterable<string> | undefined;
  /** Which way to err about a match that cannot be read exactly. */
  bound: 'surely' | 'possibly';
}

export function desiredGroups(desired: DesiredState): GroupRows {
  return {
    bound: 'surely',
    aclsOf: (group) =>
      [...desired.elementsOf(group, 'acls').keys()].flatMap((uuid) => {
        const row = desired.rows.get(uuid);
        return row?.table === 'ACL' ? row.columns : [];
      }),
    entriesOf: (name) => {
      const [, id = '', family] = /^[as]g_(\w{36})_ip([46])$/.exec(name) ?? [];
      const uuid = addressSetUuid(id.replaceAll('_', '-'), Number(family) as Family);
      return desired.elementsOf(uuid, 'addresses').keys();
    },
  };
}

interface Numbered {
  number: number;
  traffic: TrafficSet;
}

/**
 * What groups admit. It is right only for the addresses in `focus`: of a huge address set mostly one
 * entry matters, and of a group's rules a few that many other groups have too.
 */
export class GroupTraffic {
  /** None for an ACL that is far from the focus. */
  private readonly byMatch = new Map<string, Numbered[]>();
  private readonly byGroup = new Map<string, Numbered[]>();
  private readonly unions = new Map<string, Numbered>();
  private readonly bySetName = new Map<string, string[] | undefined>();
  private count = 0;

  constructor(
    private readonly rows: GroupRows,
    private readonly focus: AddressSet,
  ) {}

  /** Groups that have the same rules near the focus get the same object. */
  admittedBy(groups: readonly string[], direction: Direction): TrafficSet {
    return this.unite(groups.flatMap((group) => this.ofGroup(group, direction))).traffic;
  }

  private unite(parts: readonly Numbered[]): Numbered {
    const distinct = [...new Set(parts)].sort((a, b) => a.number - b.number);
    if (distinct.length === 1) return distinct[0] as Numbered;
    return lookUp(this.unions, distinct.map(({ number }) => number).join(), () =>
      this.numbered(unionTraffic(distinct.map(({ traffic }) => traffic))),
    );
  }

  private ofGroup(group: string, direction: Direction): Numbered[] {
    return lookUp(this.byGroup, `${group} ${direction}`, () => {
      const acls = this.rows.aclsOf(group).filter((acl) => acl.direction === DIRECTIONS[direction]);
      const near = acls.flatMap((acl) => this.ofAcl(acl));
      return near.length > 0 ? [this.unite(near)] : [];
    });
  }

  private ofAcl(acl: RuleAcl): Numbered[] {
    const [set, whole] = [setNamedBy(acl), inAnyGroup(acl)];
    // All the sets with nothing near read alike.
    const key = set && this.entriesOf(set)?.length === 0 ? whole.replace(`$${set}`, '{}') : whole;
    return lookUp(this.byMatch, key, () => {
      const traffic = aclTraffic(acl, (name) => this.entriesOf(name))[this.rows.bound];
      return meets(addressesOf([traffic]), this.focus) ? [this.numbered(traffic)] : [];
    });
  }

  private entriesOf(name: string): string[] | undefined {
    return lookUp(this.bySetName, name, () => {
      const entries = this.rows.entriesOf(name);
      return entries && [...entries].filter((entry) => this.mayBeNear(entry));
    });
  }

  /** Someone may have put anything into a live set. */
  private mayBeNear(entry: string): boolean {
    const prefix = parsePrefix(entry);
    return !prefix || meets(addressSet([prefix]), this.focus);
  }

  private numbered(traffic: TrafficSet): Numbered {
    return { number: this.count++, traffic };
  }
}

function lookUp<Value>(known: Map<string, Value>, key: string, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

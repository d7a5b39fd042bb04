import { OPERATOR_RULE_KEY, OPERATOR_SET_KEY } from '@/lib/compile/ovn/operator/set-rows';
import type { Direction } from '@/lib/policy/rule';
import {
  NO_TRAFFIC,
  subtractTraffic,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import type { Difference } from '../compare-row';
import type { DesiredState } from '../desired';
import type { LiveRows } from '../northbound';
import { aclTraffic, DIRECTIONS, type RuleAcl, setNamedBy } from './acl-traffic';

type OperatorAcl = RuleAcl & { readonly uuid: string; readonly priority: number };
type Entries = (setName: string) => Iterable<string> | undefined;

/** What the operator's ACLs of a port may close. Each part may hold more than is really lost. */
export interface OperatorLoss {
  /** It was allowed whatever the groups said. */
  unallowed: TrafficSet;
  /** It is lost if it passed before. */
  denied: TrafficSet;
  /** All that the operator's ACLs allowed. */
  allowedBefore(): TrafficSet;
}

/** What the next write does to the ACLs of operator policies and quarantines, live rows against desired. */
export class OperatorChange {
  /** The Port_Groups whose ACLs, or the addresses that these name, are to change. */
  readonly changedSets = new Set<string>();
  /** By the name of their set. */
  private readonly entries = new Map<string, { insert: string[]; delete: string[] }>();
  private readonly losses = new Map<string, OperatorLoss>();
  private desiredSets: Map<string, string> | undefined;

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
    private readonly differing: ReadonlyMap<string, Difference>,
    private readonly liveEntries: Entries,
  ) {
    for (const [uuid, { table, sets }] of differing) {
      const holder =
        table === 'ACL'
          ? desired.rows.get(uuid)?.needs
          : table === 'Port_Group' && sets.acls && uuid;
      if (holder && this.isSet(holder)) this.changedSets.add(holder);
      const name = sets.addresses && live.table('Address_Set').get(uuid)?.name;
      if (name && sets.addresses) this.entries.set(name, sets.addresses);
    }
    if (this.entries.size === 0) return;
    for (const [uuid, { external_ids, acls }] of live.table('Port_Group')) {
      if (!external_ids.has(OPERATOR_SET_KEY)) continue;
      const names = [...acls].map((acl) => setNamedBy(live.table('ACL').get(acl) ?? { match: '' }));
      if (names.some((name) => name && this.entries.has(name))) this.changedSets.add(uuid);
    }
  }

  isSet(uuid: string): boolean {
    const wanted = this.desired.rows.get(uuid);
    if (wanted) return wanted.table === 'Port_Group' && OPERATOR_SET_KEY in wanted.labels;
    return !!this.live.table('Port_Group').get(uuid)?.external_ids.has(OPERATOR_SET_KEY);
  }

  /** For a port that is in these Port_Groups before the write and after it. */
  lossOf(before: readonly string[], after: readonly string[], direction: Direction): OperatorLoss {
    const key = JSON.stringify([before, after, direction]);
    const loss =
      this.losses.get(key) ??
      this.compare(this.liveAcls(before, direction), this.desiredAcls(after, direction));
    this.losses.set(key, loss);
    return loss;
  }

  private compare(before: OperatorAcl[], after: OperatorAcl[]): OperatorLoss {
    const textOf = ({ uuid, match, action }: OperatorAcl): string => `${uuid} ${action} ${match}`;
    const [was, is] = [new Set(before.map(textOf)), new Set(after.map(textOf))];
    const isKept = (acl: OperatorAcl): boolean => was.has(textOf(acl)) && is.has(textOf(acl));
    const orderOf = (acls: OperatorAcl[]): string =>
      acls
        .filter(isKept)
        .map(({ uuid }) => uuid)
        .join();
    const isReordered = orderOf(before) !== orderOf(after);
    const drops = ({ action }: OperatorAcl): boolean => action === 'drop';
    const allows = before.filter((acl) => !drops(acl));

    const changedPart = (acl: OperatorAcl, side: 'insert' | 'delete'): TrafficSet =>
      acl.match.includes('$')
        ? aclTraffic(acl, (name) => this.entries.get(name)?.[side] ?? []).possibly
        : NO_TRAFFIC;
    const whole = (acl: OperatorAcl): TrafficSet => aclTraffic(acl, this.liveEntries).possibly;
    let allowed: TrafficSet | undefined;
    const allowedBefore = (): TrafficSet => (allowed ??= unionTraffic(allows.map(whole)));
    const unallowed = unionTraffic(
      allows.map((acl) => (isKept(acl) && !isReordered ? changedPart(acl, 'delete') : whole(acl))),
    );
    const denied = unionTraffic(
      after
        .filter(drops)
        .map((acl) =>
          isKept(acl)
            ? changedPart(acl, 'insert')
            : aclTraffic(acl, (name) => this.desiredEntries(name)).possibly,
        ),
    );

    // A deny that is only written anew, as when a pass comes before it, closes nothing.
    const replaced = denied.length > 0 ? before.filter((acl) => drops(acl) && !isKept(acl)) : [];
    const deniedBefore = unionTraffic(
      replaced.map((acl) => aclTraffic(acl, this.liveEntries).surely),
    );
    const news =
      replaced.length > 0
        ? subtractTraffic(denied, subtractTraffic(deniedBefore, allowedBefore()))
        : denied;
    return {
      unallowed,
      denied: news.length <= denied.length + FEW_BANDS ? news : denied,
      allowedBefore,
    };
  }

  private liveAcls(sets: readonly string[], direction: Direction): OperatorAcl[] {
    const { live, desired } = this;
    const acls = sets
      .flatMap((set) => [...(live.table('Port_Group').get(set)?.acls ?? [])])
      .flatMap((uuid) => {
        const acl = live.table('ACL').get(uuid);
        const wanted = desired.rows.get(uuid);
        // Someone may have made a rule of any other ACL of ours.
        const isEdited =
          wanted?.table === 'ACL' &&
          wanted.columns.action !== acl?.action &&
          this.differing.has(uuid);
        return acl && (isEdited || acl.external_ids.has(OPERATOR_RULE_KEY)) ? { ...acl, uuid } : [];
      });
    return inOrder(acls, direction);
  }

  private desiredAcls(sets: readonly string[], direction: Direction): OperatorAcl[] {
    const acls = sets
      .flatMap((set) => [...this.desired.elementsOf(set, 'acls').keys()])
      .flatMap((uuid) => {
        const row = this.desired.rows.get(uuid);
        return row?.table === 'ACL' && OPERATOR_RULE_KEY in row.labels
          ? { ...row.columns, uuid }
          : [];
      });
    return inOrder(acls, direction);
  }

  private desiredEntries(name: string): Iterable<string> {
    this.desiredSets ??= new Map(
      [...this.desired.rows.values()].flatMap((row) =>
        row.table === 'Address_Set' ? [[row.columns.name, row.uuid] as const] : [],
      ),
    );
    return [...this.desired.elementsOf(this.desiredSets.get(name) ?? '', 'addresses').keys()];
  }
}

/** Taking out what a block list denied would cut a simple loss into too many pieces. */
const FEW_BANDS = 1000;

function inOrder(acls: OperatorAcl[], direction: Direction): OperatorAcl[] {
  return acls
    .filter((acl) => acl.direction === DIRECTIONS[direction])
    .sort((a, b) => b.priority - a.priority || a.uuid.localeCompare(b.uuid));
}

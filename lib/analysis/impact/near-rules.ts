// A change to operator rules alone may reach every group there is. The database picks the few rules that it can meet.
import { type ExpressionBuilder, type ExpressionWrapper, sql, type SqlBool } from 'kysely';

import type { Db } from '@/lib/db/database';
import { anyOf, kysely, type Tables, textArray } from '@/lib/db/query';
import { loadRules } from '@/lib/model/load-rules';
import type { RuleReader } from '@/lib/model/write-reach';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { formatPrefix, storedPrefix } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';
import { type AddressSet, addressSet, prefixesOf } from '@/lib/policy/sets/address-set';
import { meets, uniteEdges } from '@/lib/policy/sets/edges';

import { addressesAtStake } from './at-stake';

/** Past this, comparing each rule's prefix in the database costs more than reading the rule. */
const MOST_EDGES = 64;

/** The operator rules at stake in one direction and family. */
interface Side {
  rules: readonly [Rule, ...Rule[]];
  /** Undefined where one of them names a security group. */
  addresses: AddressSet | undefined;
}

export interface NearRules {
  /** It gives all the rules of a stateless group, since replies go the other way. */
  rulesOf: RuleReader;
  /** No interface can have an address that is at stake, so no group's members need to be read. */
  isFarFromMembers: boolean;
}

/** `lists` has the address groups that the changed rules name. */
export async function nearRules(
  db: Db,
  { changed, rewritten }: Record<'changed' | 'rewritten', ReadonlySet<Rule>>,
  lists: Record<'before' | 'after', Filter['addresses']>,
): Promise<NearRules> {
  const bySide = groupBy([...changed], ({ direction, family }) => `${direction} ${family}`);
  const sides = [...bySide.values()].map((rules): Side => {
    const namesGroup = rules.some(({ remote }) => remote.kind === 'group');
    const sets = namesGroup
      ? undefined
      : rules.map((rule) => addressesAtStake(rule, rewritten, lists));
    return { rules, addresses: sets && uniteEdges(sets.flat()) };
  });
  const held = await loadHeldSpace(db);
  const isFarFromMembers = sides.every(({ addresses }) => addresses && !meets(addresses, held));

  const rulesOf: RuleReader = async (groupIds) => {
    const query = kysely(db);
    const stateless = query.selectFrom('securitygroups').select('id').where('stateful', '=', false);
    const rows = await query
      .selectFrom('securitygrouprules')
      .select('id')
      .where('security_group_id', '=', anyOf(groupIds))
      .where((eb) =>
        eb.or([
          eb('security_group_id', 'in', stateless),
          ...sides.map((side) => mayMeet(eb, side, isFarFromMembers)),
        ]),
      )
      .execute();
    return loadRules(db, { rule: rows.map(({ id }) => id) });
  };
  return { rulesOf, isFarFromMembers };
}

function mayMeet(
  eb: ExpressionBuilder<Tables, 'securitygrouprules'>,
  { rules, addresses }: Side,
  isFarFromMembers: boolean,
): ExpressionWrapper<Tables, 'securitygrouprules', SqlBool> {
  const [{ direction, family }] = rules;
  const tests = [eb('direction', '=', direction), eb('ethertype', '=', `IPv${family}` as const)];
  if (isFarFromMembers) tests.push(eb('remote_group_id', 'is', null));
  if (rules.every(({ selector }) => selector.kind === 'ports')) {
    const ranges = rules.flatMap(({ selector }) =>
      selector.kind === 'ports' ? selector.ports : [],
    );
    const least = ranges.reduce((found, { min }) => Math.min(found, min), 65_535);
    const most = ranges.reduce((found, { max }) => Math.max(found, max), 0);
    const overlaps = eb('port_range_min', '<=', most).and('port_range_max', '>=', least);
    tests.push(eb.or([eb('port_range_min', 'is', null), overlaps]));
  }
  if (addresses && addresses.length <= MOST_EDGES) {
    const prefixes = textArray(prefixesOf(addresses).map(formatPrefix));
    const overlaps = sql<SqlBool>`${eb.ref('remote_ip_prefix')}::inet && ANY(${prefixes}::inet[])`;
    tests.push(eb.or([eb('remote_ip_prefix', 'is', null), overlaps]));
  }
  return eb.and(tests);
}

/** Holds every address of every interface. */
async function loadHeldSpace(db: Db): Promise<AddressSet> {
  const query = kysely(db);
  const rows = await query
    .selectFrom('subnets')
    .select('cidr')
    .union(query.selectFrom('address_pairs').select('ip_address as cidr'))
    .execute();
  return addressSet(rows.map(({ cidr }) => storedPrefix(cidr)));
}

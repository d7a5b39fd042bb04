// `openstack security group rule list` prints no expiry, and no ICMP type or code 0; an old client
// prints no address group. A row that is one of our own rules gets them back. Of any other, what is
// in doubt is left out.
import { inBatches } from '@/lib/db/query';
import type { ImportPlan, Note, PlannedRule } from '@/lib/formats/import/plan';
import { isIcmp } from '@/lib/formats/rule-words';
import { visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { stemOf } from '@/lib/resources/rules/ranges/ids';

type Icmp = Pick<PlannedRule, 'port_range_min' | 'port_range_max'>;

export async function withKnownRules(read: Read, plan: ImportPlan): Promise<ImportPlan> {
  if (plan.listedIds.size + plan.doubts.size === 0) return plan;
  const idOf = ({ place }: PlannedRule): string => plan.listedIds.get(place.order) ?? '';
  const expiries = await loadExpiries(read);
  const addressGroups = plan.hidesAddressGroups ? await loadAddressGroups(read) : undefined;
  const icmp = await loadIcmp(read, plan.rules.filter(hasUnprintedCode).map(idOf));

  const leftOut: Note[] = [];
  const rules = plan.rules.flatMap((rule) => {
    const known = hasUnprintedCode(rule) ? icmp.get(idOf(rule)) : undefined;
    const isSame =
      known && (known.port_range_min ?? 0) === rule.port_range_min && !known.port_range_max;
    const doubt = plan.doubts.get(rule.place.order);
    if (doubt && !isSame) {
      leftOut.push({ place: rule.place, level: 'skipped', message: doubt });
      return [];
    }
    const expires_at = expiries.get(stemOf(idOf(rule))) ?? rule.expires_at;
    const remote_address_group_id = addressGroups?.get(stemOf(idOf(rule)));
    const isAnywhere =
      rule.remote_group_id === null && (rule.remote_ip_prefix ?? '/0').endsWith('/0');
    const remote = remote_address_group_id &&
      isAnywhere && { remote_address_group_id, remote_ip_prefix: null };
    return { ...rule, ...(isSame && known), ...remote, expires_at };
  });
  return { ...plan, rules, notes: [...plan.notes, ...leftOut] };
}

function hasUnprintedCode({ protocol, port_range_max: code }: PlannedRule): boolean {
  return isIcmp(protocol) && code === 0;
}

/** By the stem of the id, which a rule shares with its ranges. */
async function loadExpiries({ db, actor }: Read): Promise<Map<string, Date | null>> {
  const expiring = await db.rule.findMany({
    where: { expires_at: { not: null }, security_group: visibleTo(actor) },
    select: { id: true, expires_at: true },
  });
  return new Map(expiring.map(({ id, expires_at }) => [stemOf(id), expires_at]));
}

/** Likewise. */
async function loadAddressGroups({ db, actor }: Read): Promise<Map<string, string | null>> {
  const rows = await db.rule.findMany({
    where: { remote_address_group_id: { not: null }, security_group: visibleTo(actor) },
    select: { id: true, remote_address_group_id: true },
  });
  return new Map(rows.map((row) => [stemOf(row.id), row.remote_address_group_id]));
}

async function loadIcmp({ db, actor }: Read, ids: string[]): Promise<Map<string, Icmp>> {
  const found = new Map<string, Icmp>();
  await inBatches(ids, async (batch) => {
    const rows = await db.rule.findMany({
      where: { id: { in: batch }, security_group: visibleTo(actor) },
      select: { id: true, protocol: true, port_range_min: true, port_range_max: true },
    });
    for (const { id, protocol, ...range } of rows) if (isIcmp(protocol)) found.set(id, range);
  });
  return found;
}

import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { countsAsGroupSource } from '@/lib/policy/group-source';
import { storedPrefix } from '@/lib/policy/prefix';

/** Leaves each concealed group only the addresses of the actor's own members. */
export async function knownAddresses(
  { db, actor }: Read,
  { addresses, concealed }: Pick<Filter, 'addresses'> & { concealed: ReadonlySet<string> },
): Promise<Filter['addresses']> {
  if (concealed.size === 0) return addresses;
  const ips = { select: { ip_address: true } };
  const rows = await db.membership.findMany({
    where: {
      security_group_id: { in: [...concealed] },
      interface: {
        ...ownedBy(actor),
        quarantined_at: null,
        NOT: { adoption: { is_withdrawn: true } },
      },
    },
    select: {
      security_group_id: true,
      interface: { select: { fixed_ips: ips, address_pairs: ips } },
    },
  });
  const members = groupBy(rows, (row) => row.security_group_id);
  const own = [...concealed].map((id) => {
    const entries =
      members
        .get(id)
        ?.flatMap((row) => [...row.interface.fixed_ips, ...row.interface.address_pairs]) ?? [];
    return [
      id,
      entries.map(({ ip_address }) => storedPrefix(ip_address)).filter(countsAsGroupSource),
    ] as const;
  });
  return new Map([...addresses, ...own]);
}

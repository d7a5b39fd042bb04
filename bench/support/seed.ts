import type { Actor } from '@/lib/auth/permissions';
import { groupBy } from '@/lib/policy/group-by';
import { createNetwork } from '@/lib/resources/networks/write';
import { createSecurityGroup } from '@/lib/resources/security-groups/write';
import { createSubnet } from '@/lib/resources/subnets/write';
import type { Runtime } from '@/lib/runtime';
import { combinationOf } from '@/lib/write/listeners/combinations';

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function only(port: number): { port_range_min: number; port_range_max: number } {
  return { port_range_min: port, port_range_max: port };
}

/** Gives whole numbers below a bound, the same ones at every run (Park and Miller's generator). */
export function seededRandom(seed = 1): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

export function seedGroups(runtime: Runtime, actor: Actor, count: number): Promise<string[]> {
  return runtime.write(actor, async (write) => {
    const ids: string[] = [];
    for (const name of times(count, (index) => `group-${index}`)) {
      ids.push((await createSecurityGroup(write, { name })).id);
    }
    return ids;
  });
}

/**
 * Adds a network with an interface for each list of groups, and gives their ids. The rows go
 * straight into the tables, past the outbox, so a running reconciler does not hear of them.
 */
export async function seedInterfaces(
  runtime: Runtime,
  actor: Actor,
  groupLists: readonly string[][],
): Promise<string[]> {
  const { db } = runtime;
  const { projectId: project_id } = actor;
  const subnet = await runtime.write(actor, async (write) => {
    const { id } = await createNetwork(write, {});
    return createSubnet(write, { network_id: id, cidr: '10.0.0.0/8', ip_version: 4 });
  });
  const ports = groupLists.map((security_groups, index) => {
    // Every other address, so that neighbours do not merge into one range.
    const bytes = [16, 8, 0].map((shift) => ((2 * index + 2) >> shift) & 255);
    const row = {
      id: crypto.randomUUID(),
      project_id,
      name: `host-${index}`,
      network_id: subnet.network_id,
      mac_address: `fa:16:3e:${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(':')}`,
      port_security_enabled: true,
      combination: combinationOf({ project_id, security_groups }),
    };
    return { row, security_groups, ip_address: `10.${bytes.join('.')}` };
  });

  await db.interface.createMany({ data: ports.map(({ row }) => row) });
  await db.fixedIp.createMany({
    data: ports.map(({ row, ip_address }) => ({
      interface_id: row.id,
      subnet_id: subnet.id,
      ip_address,
      position: 0,
    })),
  });
  await db.membership.createMany({
    data: ports.flatMap(({ row, security_groups }) =>
      security_groups.map((id) => ({ interface_id: row.id, security_group_id: id })),
    ),
  });
  for (const [id, same] of groupBy(ports, ({ row }) => row.combination)) {
    if (!id) continue;
    const group_ids = same[0].security_groups.toSorted();
    await db.combination.upsert({
      where: { id },
      create: { id, project_id, group_ids, interface_count: same.length },
      update: { interface_count: { increment: same.length } },
    });
  }
  // A database that grew over time would have its statistics.
  await db.$executeRaw`ANALYZE`;
  return ports.map(({ row }) => row.id);
}

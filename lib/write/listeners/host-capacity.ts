import { isOperator } from '@/lib/auth/permissions';
import { BACKENDS } from '@/lib/compile/backends';
import { BACKEND_NAMES, type BackendName } from '@/lib/compile/backends/backend';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import type { Affected } from '@/lib/model/affected-by';
import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { Pace } from '@/lib/model/pace';
import { loadSizedRules } from '@/lib/model/sized-rules';
import type { WriteReach } from '@/lib/model/write-reach';
import { growthOf, onlyDeletes } from '@/lib/resources/quotas/growth';

/** One of the interfaces that have the same groups and backend. */
interface Sample {
  id: string;
  name: string;
  project_id: string;
  backend: BackendName;
  group_ids: string[];
}

const LIMITED = BACKEND_NAMES.filter((name) => BACKENDS[name].whyTooLarge);

/** Refuses a write that would give an interface more rules than its backend takes. */
export async function keepWithinHostCapacity(
  write: Write,
  changes: readonly Change[],
  reach: WriteReach,
): Promise<void> {
  const widens = growthOf(changes) !== 'narrows';
  if (!widens && onlyDeletes(changes)) return;
  const samples = await findSamples(write.db, reach);
  const groupIds = new Set(samples.flatMap(({ group_ids }) => group_ids));
  const rulesOf = await loadSizedRules(write.db, [...groupIds], reach.rulesOf);
  await new Pace().each(samples, (sample) => {
    const rules = sample.group_ids.flatMap((id) => rulesOf.get(id) ?? []);
    const cause = BACKENDS[sample.backend].whyTooLarge?.(rules, widens);
    if (cause) throw refusal(write, sample, cause);
  });
}

/** Those that are down too, since nothing is asked when their network comes up. */
async function findSamples(db: Db, { changed, groupIds }: Affected): Promise<Sample[]> {
  if (groupIds.length + changed.interface.length === 0) return [];
  const query = kysely(db);
  const reached = query
    .selectFrom('memberships')
    .select('interface_id')
    .where((eb) =>
      eb('security_group_id', '=', anyOf(groupIds)).or(
        'interface_id',
        '=',
        anyOf(changed.interface),
      ),
    );
  return query
    .selectFrom('interfaces')
    .innerJoin('bindings', 'bindings.interface_id', 'interfaces.id')
    .select((eb) => [
      'id',
      'name',
      'project_id',
      'backend',
      arrayOf(
        eb
          .selectFrom('memberships')
          .select('security_group_id')
          .whereRef('memberships.interface_id', '=', 'interfaces.id')
          .orderBy('security_group_id'),
      ).as('group_ids'),
    ])
    .distinctOn(['project_id', 'backend', 'group_ids'])
    .where('backend', '=', anyOf(LIMITED))
    .where('id', 'in', reached)
    .$castTo<Sample>()
    .execute();
}

function refusal({ actor }: Write, { project_id, id, name }: Sample, cause: string): ServiceError {
  if (!isOperator(actor) && project_id !== actor.projectId) {
    const message =
      'After this change, an interface in another project would have more rules than its host takes.';
    return new ServiceError('NotEnforceable', message);
  }
  const message = `After this change, interface ${name || id} could not be enforced. ${cause} Use fewer port ranges, or wider prefixes.`;
  const blockers = [{ kind: 'interface' as const, id, name }];
  return new ServiceError('NotEnforceable', message, { blockers });
}

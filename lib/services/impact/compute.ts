import { groupBy } from '@/lib/policy/group-by';
import type { Effect } from '@/lib/policy/impact/effects';
import { laterEffects } from '@/lib/policy/impact/later';
import { amountsToInternet, publicAmong, sensitiveAmong } from '@/lib/policy/sensitive';
import { subtractEdges, uniteEdges } from '@/lib/policy/sets/edges';

import { Pace } from '../pace';
import { adoptedCase, doubtNotes, weigh } from './adopted-effects';
import { type Cohort, INTERFACES_NAMED } from './cohorts';
import { comparisonsOf } from './comparisons';
import { laterNotes } from './notes';
import { presentEffects } from './present-effects';
import { concealedFrom, namesFor, type Scene } from './scene';
import type { FullImpact, ImpactEffect } from './schema';

type FullCase = FullImpact['cases'][number];

/** Needs no database. It costs by cohort, however many interfaces each has. */
export async function computeImpact(scene: Scene): Promise<FullImpact> {
  const pace = new Pace();
  const cases: FullCase[] = [];
  for (const [projectId, cohorts] of groupBy(scene.cohorts, (cohort) => cohort.projectId)) {
    cases.push(...(await casesOf(scene, projectId, cohorts, pace)));
  }
  return {
    cases: cases.sort((a, b) => b.interface_count - a.interface_count),
    emptied: scene.emptied,
    ...(scene.hazards.length > 0 && { hazards: scene.hazards }),
  };
}

async function casesOf(
  scene: Scene,
  projectId: string,
  cohorts: readonly Cohort[],
  pace: Pace,
): Promise<FullCase[]> {
  const names = namesFor(scene, projectId);
  const concealed = concealedFrom(scene, projectId, names);
  const touched = new Set(scene.touchedGroups.map(({ id }) => id));
  const named = (id: string): { id: string; name: string } => ({ id, name: names.get(id) ?? '' });

  const outcomes = await pace.map(
    comparisonsOf(scene, cohorts),
    ({ before, after, cohorts: same }) => {
      const { certain: now, doubtful } = weigh({ before, after, cohorts: same });
      const later = laterEffects(
        before,
        after,
        scene.states.atStake.changed,
        (before, after) => weigh({ before, after, cohorts: same }).certain,
      );
      // A list of the addresses that are left over would show where a concealed group's are.
      const isRevealing = [...before.rules, ...after.rules].some(
        ({ remote }) => 'id' in remote && concealed.has(remote.id),
      );
      const tell = (effects: readonly Effect[]): ImpactEffect[] =>
        presentEffects(effects, names, !isRevealing && !scene.addsInterface);
      const told = tell(now);
      const [first] = same as [Cohort];
      // So would it show the addresses in an owner's ACLs, which only operators may read.
      const unlisted = (effects: readonly Effect[]): ImpactEffect[] =>
        presentEffects(effects, names, false);
      const adopted =
        first.ownersRules && adoptedCase(first, { told, unlisted: unlisted(now), doubtful });
      const common = [
        ...doubtNotes(unlisted(doubtful), first.ownersRules),
        ...laterNotes(later, now, first.ownersRules ? unlisted : tell),
      ];
      const sensitive = sensitiveOpened([...now, ...later, ...doubtful]);
      const toldKey = cohorts.length > 1 ? JSON.stringify([told, adopted]) : '';
      return same.flatMap((cohort) => {
        const notes = [...common, ...(cohort.notes ?? [])];
        return told.length + notes.length > 0
          ? { cohort, told, toldKey, notes, sensitive, adopted }
          : [];
      });
    },
  );

  const alike = [...groupBy(outcomes.flat(), ({ toldKey }) => toldKey).values()].flatMap((same) => [
    ...groupBy(same, ({ cohort, notes }) => JSON.stringify([cohort.count === 0, notes])).values(),
  ]);
  return alike.map((same) => ({
    project: named(projectId),
    interface_count: same.reduce((count, { cohort }) => count + cohort.count, 0),
    interfaces: same
      .flatMap(({ cohort }) => cohort.interfaces)
      .sort((a, b) => a.name.localeCompare(b.name))
      .slice(0, INTERFACES_NAMED),
    groups: [...new Set(same.flatMap(({ cohort }) => decidingGroups(cohort, touched)))].map(named),
    effects: same[0].told,
    notes: same[0].notes,
    sensitive: [...new Set(same.flatMap(({ sensitive }) => sensitive))],
    adopted: same[0].adopted,
  }));
}

/** The groups that were joined or left, and those whose rules were touched. */
function decidingGroups({ before, after }: Cohort, touched: ReadonlySet<string>): string[] {
  const [was, is] = [before?.groupIds ?? [], after?.groupIds ?? []];
  return [...was, ...is].filter((id) => touched.has(id) || was.includes(id) !== is.includes(id));
}

/** The remotes count together: many prefixes can amount to the internet where none does alone. */
function sensitiveOpened(effects: readonly Effect[]): string[] {
  const openings = effects
    .filter(({ effect, direction }) => effect === 'opens' && direction === 'ingress')
    .flatMap(({ services, pool, except }) => {
      const exposed = sensitiveAmong(services);
      const addresses = exposed.length > 0 ? subtractEdges(publicAmong(pool), except) : [];
      return exposed.map(({ port, name }) => ({ port, label: `${port} (${name})`, addresses }));
    })
    .sort((a, b) => a.port - b.port);
  return [...groupBy(openings, ({ label }) => label)]
    .filter(([, same]) => amountsToInternet(uniteEdges(same.map(({ addresses }) => addresses))))
    .map(([label]) => label);
}

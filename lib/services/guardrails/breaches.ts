import { addedViolation, onlyNarrows, violation } from '@/lib/policy/guardrails/check';
import { describeStatement, forbiddenBy, type Guardrail } from '@/lib/policy/guardrails/guardrail';
import { describeWitness, type Witness, witnessOf } from '@/lib/policy/guardrails/witness';
import { nameOf } from '@/lib/policy/name-of';
import { type AddressSet, addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import {
  intersectTraffic,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import { changeOn } from '../impact/adopted-effects';
import type { Cohort } from '../impact/cohorts';
import { type Comparison, comparisonsOf } from '../impact/comparisons';
import { concealedFrom, namesFor, type Scene } from '../impact/scene';
import type { Breach } from '../impact/schema';
import type { Watched } from './watched';

const EVERY_ADDRESS = addressSet([wholeFamily(4), wholeFamily(6)]);

/** At most one for each project. Needs no database. */
export function findBreaches({ guardrail, scene, staying, entering }: Watched): Breach[] {
  const refuses = guardrail.action === 'refuse';
  const found = [
    ...comparisonsOf(scene, [...staying, ...entering].filter(changesHands)).map((comparison) => ({
      cohorts: comparison.cohorts,
      witness: witnessOf(openedAgainst(guardrail, comparison)),
      refuses,
    })),
    ...comparisonsOf(
      scene,
      staying.filter((cohort) => !changesHands(cohort)),
    ).map((comparison) => ({
      cohorts: comparison.cohorts,
      witness: witnessOf(addedViolation(guardrail, comparison, scene.states.atStake.changed)),
      refuses,
    })),
    ...comparisonsOf(scene, entering).map((comparison) => ({
      cohorts: comparison.cohorts,
      witness: witnessOf(violation(guardrail, comparison.after)),
      refuses: refuses && !onlyNarrows(comparison),
    })),
  ].sort((a, b) => Number(b.refuses) - Number(a.refuses));

  const byProject = new Map<string, Breach>();
  for (const { cohorts, witness, refuses } of found) {
    for (const cohort of cohorts) {
      if (!witness || byProject.has(cohort.projectId)) continue;
      const wording = wordingOf(guardrail, scene, cohort, witness);
      byProject.set(cohort.projectId, { project_id: cohort.projectId, refuses, ...wording });
    }
  }
  return [...byProject.values()];
}

/** A port that is adopted or released is not open to all while we leave it to its owner. */
function changesHands({ ownersRules, before, after }: Cohort): boolean {
  return !!ownersRules && (before?.portSecurity === false || after?.portSecurity === false);
}

function openedAgainst(guardrail: Guardrail, comparison: Comparison): TrafficSet {
  const [cohort] = comparison.cohorts;
  if (!cohort?.ownersRules) return [];
  const { opens, mayOpen } = changeOn(cohort, cohort.ownersRules, comparison, guardrail.direction);
  return intersectTraffic(unionTraffic([opens, mayOpen]), trafficSet(forbiddenBy(guardrail)));
}

function wordingOf(
  guardrail: Guardrail,
  scene: Scene,
  { projectId, interfaces: [port], after }: Cohort,
  witness: Witness,
): Pick<Breach, 'message' | 'messageElsewhere'> {
  const names = namesFor(scene, projectId);
  const place = port
    ? `interface ${port.name ? nameOf(port) : 'without a name'}`
    : `a future member of ${names.get(after?.groupIds[0] ?? '') ?? 'the group'}`;
  const packet = (concealed: AddressSet): string =>
    describeWitness(witness, guardrail.direction, concealed);
  const start = `This breaks guardrail ${guardrail.name}`;
  const own = packet(concealedAddresses(scene, projectId));
  return {
    message: `${start} (${describeStatement(guardrail)}): ${own} would pass on ${place} in project ${names.get(projectId)}.`,
    messageElsewhere: `${start} in another project: ${packet(EVERY_ADDRESS)} would pass there.`,
  };
}

/** Other projects' addresses, and a new interface's, which may differ between preview and save. */
function concealedAddresses(scene: Scene, projectId: string): AddressSet {
  const { before, after, memberProjects } = scene.states;
  const ids = [
    ...concealedFrom(scene, projectId, namesFor(scene, projectId)),
    ...(scene.addsInterface ? memberProjects.keys() : []),
  ];
  return addressSet(
    ids.flatMap((id) => [before, after].flatMap(({ addresses }) => addresses.get(id) ?? [])),
  );
}

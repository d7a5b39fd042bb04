import type { Breach } from '@/lib/model/schemas/impact';
import { decide } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import {
  addedViolation,
  eventualViolation,
  type Forbidden,
  onlyNarrows,
} from '@/lib/policy/guardrails/check';
import { describeStatement, forbiddenBy, type Guardrail } from '@/lib/policy/guardrails/guardrail';
import { describeWitness, type Witness, witnessOf } from '@/lib/policy/guardrails/witness';
import { nameOf } from '@/lib/policy/name-of';
import { type AddressSet, addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import { clipBlocks } from '@/lib/policy/sets/blocks';
import { blocksOf, type TrafficBlock } from '@/lib/policy/sets/traffic-set';

import { changeOn } from '../impact/adopted-effects';
import { changesHands, type Cohort } from '../impact/cohorts';
import { type Comparison, comparisonsOf } from '../impact/comparisons';
import type { ImpactInput } from '../impact/input';
import { concealedFrom, namesFor } from '../impact/known-to';
import type { BoundCohorts } from './bound-cohorts';

const EVERY_ADDRESS = addressSet([wholeFamily(4), wholeFamily(6)]);

/** At most one for each project. Needs no database. */
export function findBreaches(
  { guardrail, input, staying, entering }: BoundCohorts,
  writerProjectId: string,
  isExact: boolean,
): Breach[] {
  const compared: ImpactInput = isExact ? { ...input, isExact } : input;
  const refuses = guardrail.action === 'refuse';
  const forbiddenIn = ({ standIns }: Comparison): Forbidden => {
    const forbidden = forbiddenBy(guardrail);
    return standIns ? { ...forbidden, addresses: standIns.widen(forbidden.addresses) } : forbidden;
  };
  const compare = (cohorts: readonly Cohort[]): Comparison[] =>
    comparisonsOf(compared, cohorts, writerProjectId);
  const found = [
    ...compare([...staying, ...entering].filter(changesHands)).map((comparison) => ({
      comparison,
      witness: witnessOf(openedAgainst(guardrail, comparison)),
      refuses,
    })),
    ...compare(staying.filter((cohort) => !changesHands(cohort))).map((comparison) => ({
      comparison,
      witness: witnessOf(
        addedViolation(forbiddenIn(comparison), comparison, input.states.atStake.changed),
      ),
      refuses,
    })),
    ...compare(entering).map((comparison) => ({
      comparison,
      witness: witnessOf(eventualViolation(forbiddenIn(comparison), comparison.after)),
      refuses: refuses && !onlyNarrows(comparison),
    })),
  ].sort((a, b) => Number(b.refuses) - Number(a.refuses));

  const byProject = new Map<string, Breach>();
  for (const { comparison, witness, refuses } of found) {
    for (const cohort of comparison.cohorts) {
      if (!witness || byProject.has(cohort.projectId)) continue;
      const wording = wordingOf(guardrail, input, cohort, {
        witness,
        filter: comparison.after,
        isExact,
      });
      byProject.set(cohort.projectId, { project_id: cohort.projectId, refuses, ...wording });
    }
  }
  return [...byProject.values()];
}

function openedAgainst(guardrail: Guardrail, comparison: Comparison): TrafficBlock[] {
  const [cohort] = comparison.cohorts;
  if (!cohort?.ownersRules) return [];
  const { opens, mayOpen } = changeOn(cohort, cohort.ownersRules, comparison, guardrail.direction);
  return clipBlocks([opens, mayOpen].flatMap(blocksOf), forbiddenBy(guardrail));
}

function wordingOf(
  guardrail: Guardrail,
  input: ImpactInput,
  cohort: Cohort,
  { witness, filter, isExact }: { witness: Witness; filter: Filter; isExact: boolean },
): Pick<Breach, 'message' | 'messageElsewhere'> {
  const {
    projectId,
    interfaces: [port],
    after,
  } = cohort;
  const names = namesFor(input, projectId);
  const place = port
    ? `interface ${port.name ? nameOf(port) : 'without a name'}`
    : `a future member of ${names.get(after?.groupIds[0] ?? '') ?? 'the group'}`;
  const packet = (concealed: AddressSet): string =>
    describeWitness(witness, guardrail.direction, concealed);
  const start = `This breaks guardrail ${guardrail.name}`;
  const own = packet(concealedAddresses(input, cohort, isExact));
  const { verdict, by, rules } = decide(
    filter,
    guardrail.direction,
    witness.remote,
    witness.service,
  );
  const policy =
    verdict === 'allow' && by === 'operator_rule' && names.get(rules[0]?.groupId ?? '');
  const cause = policy ? `, since operator policy ${policy} allows it` : '';
  return {
    message: `${start} (${describeStatement(guardrail)}): ${own} would pass on ${place} in project ${names.get(projectId)}${cause}.`,
    messageElsewhere: `${start} in another project: ${packet(EVERY_ADDRESS)} would pass there.`,
  };
}

/** A new interface's, which may differ between preview and save, and other projects' where they have no stand-ins. */
function concealedAddresses(input: ImpactInput, cohort: Cohort, isExact: boolean): AddressSet {
  const { before, after, memberProjects } = input.states;
  const foreign = concealedFrom(input, cohort.projectId, namesFor(input, cohort.projectId));
  const ids = [
    ...(isExact || changesHands(cohort) ? foreign : []),
    ...(input.addsInterface ? [...memberProjects.keys()].filter((id) => !foreign.has(id)) : []),
  ];
  return addressSet(
    ids.flatMap((id) => [before, after].flatMap(({ addresses }) => addresses.get(id) ?? [])),
  );
}

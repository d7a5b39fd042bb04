import type { Cohort } from '@/lib/analysis/impact/cohorts';
import { filtersOf, type ImpactInput } from '@/lib/analysis/impact/input';
import { concealedFrom, namesFor } from '@/lib/analysis/impact/known-to';
import { type Actor, isOperator } from '@/lib/auth/permissions';
import { Pace } from '@/lib/model/pace';
import type { Filter } from '@/lib/policy/filter';
import { QUARANTINE } from '@/lib/policy/operator/policy';
import { remembered } from '@/lib/policy/remembered';
import { type OperatorRule, remoteKey, type Rule } from '@/lib/policy/rule';
import { isNoTraffic, subtractTraffic } from '@/lib/policy/sets/traffic-set';
import { withoutConcealed } from '@/lib/policy/stand-ins';
import { withPortsKnown } from '@/lib/policy/traffic/conversation';
import { TrafficJudge } from '@/lib/policy/traffic/judge';
import { type ConversationRow, toConversation } from '@/lib/traffic/stored';
import { membersOf, type Recorded } from './load';

/** Rules times conversations: about a second's work. */
const MOST_WORK = 20_000_000;

export interface Replayed {
  input: ImpactInput;
  actor: Actor;
  cohorts: readonly Cohort[];
  /** Those whose replies come to need a rule. */
  turningStateless: ReadonlySet<Cohort>;
}

/** The conversations whose fate the change turns, in their order. */
export async function thoseTurned(
  rows: readonly Recorded[],
  { input, actor, cohorts, turningStateless }: Replayed,
): Promise<{ turned: ConversationRow[]; isCutShort: boolean }> {
  const byMember = new Map(
    cohorts.flatMap((cohort) => {
      const { ids, combinations } = membersOf([cohort]);
      return [...ids, ...combinations].map((key) => [key, cohort]);
    }),
  );
  const judgesOf = remembered((cohort: Cohort) => judgesFor(input, cohort, actor));
  const turned = new Map<string, ConversationRow>();

  let work = 0;
  await new Pace().each(rows, (row) => {
    const cohort = byMember.get(row.combination ?? row.interface_id);
    if (!cohort || work > MOST_WORK) return;
    const { before, after, size } = judgesOf(cohort);
    work += size;

    const conversation = withPortsKnown(toConversation(row));
    const [was, is] = [before.admittedOf(conversation), after.admittedOf(conversation)];
    const losesReplies = (): boolean =>
      turningStateless.has(cohort) &&
      row.is_answered &&
      !isNoTraffic(was) &&
      !after.admitsReplies(conversation);
    const isTurned =
      row.verdict === 'dropped'
        ? // An owner's ACLs may go on dropping it.
          !cohort.ownersRules?.hasAcls && !isNoTraffic(subtractTraffic(is, was))
        : !isNoTraffic(subtractTraffic(was, is)) || losesReplies();
    if (!isTurned) return;

    // One conversation has a row for each verdict that it has had.
    const key = [row.interface_id, row.direction, row.protocol, row.remote, row.place].join();
    const later = turned.get(key);
    turned.set(key, later ? { ...later, connections: later.connections + row.connections } : row);
  });
  return { turned: [...turned.values()], isCutShort: work > MOST_WORK };
}

function judgesFor(
  input: ImpactInput,
  cohort: Cohort,
  actor: Actor,
): Record<'before' | 'after', TrafficJudge> & { size: number } {
  const { states } = input;
  const { projectId } = cohort;
  const { before: was, after: is } = filtersOf(input, cohort);
  // A concealed group that the change brings in counts as empty, or a preview would tell who is in it.
  const named = new Set(was.rules.map(({ remote }) => remoteKey(remote)));
  const concealed = isOperator(actor)
    ? new Set<string>()
    : concealedFrom(input, projectId, namesFor(input, projectId));
  const isTold = ({ remote }: Rule): boolean =>
    named.has(remoteKey(remote)) || !concealed.has(remoteKey(remote));

  const bears = (rule: Rule): boolean => states.atStake.bearing.has(rule);
  const rules = { before: was.rules.filter(bears), after: is.rules.filter(bears).filter(isTold) };
  const aboveIn = ({ operatorRules = [] }: Filter): OperatorRule[] =>
    withoutConcealed(
      operatorRules.filter((rule) => bears(rule) || rule.groupId === QUARANTINE),
      concealed,
    );
  const above = { before: aboveIn(was), after: aboveIn(is) };
  return {
    before: new TrafficJudge({ ...was, operatorRules: above.before, rules: rules.before }),
    after: new TrafficJudge({ ...is, operatorRules: above.after, rules: rules.after }),
    size: rules.before.length + rules.after.length + above.before.length + above.after.length,
  };
}

import type { Cohort } from '@/lib/analysis/impact/cohorts';
import { concealedFrom, filterOf, type ImpactInput, namesFor } from '@/lib/analysis/impact/input';
import { type Actor, isOperator } from '@/lib/auth/permissions';
import { describeConversation, endsOf } from '@/lib/formats/traffic-wording';
import type { Read } from '@/lib/model/context';
import { Pace } from '@/lib/model/pace';
import type { Impact } from '@/lib/model/schemas/impact';
import type { Replay } from '@/lib/model/schemas/traffic';
import { TCP } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import { remoteKey, type Rule } from '@/lib/policy/rule';
import { uniteEdges } from '@/lib/policy/sets/edges';
import { ALL_SERVICES, type ServiceSet, servicesOf } from '@/lib/policy/sets/service-set';
import { isNoTraffic, subtractTraffic } from '@/lib/policy/sets/traffic-set';
import { sumOf } from '@/lib/policy/sum-of';
import { VERDICTS, withPortsKnown } from '@/lib/policy/traffic/conversation';
import { TrafficJudge } from '@/lib/policy/traffic/judge';
import { presentConversations } from '@/lib/traffic/present';
import { type ConversationRow, MINUTE_MS, toConversation } from '@/lib/traffic/stored';
import { countWatched, loadRecorded, membersOf, type Recorded } from './load';

/** A connection that goes on is recorded again every minute, or less often on a crowded host. */
const LIVE_MS = 10 * MINUTE_MS;
const LISTED = 20;
/** Rules times conversations: about a second's work. */
const MOST_WORK = 20_000_000;

type Fate = 'breaks' | 'lets_through';

/**
 * Adds the recorded connections that the change would break or let through. They play no part in its
 * token, since traffic moves on between a preview and its save.
 */
export async function withReplay(
  read: Pick<Read, 'db' | 'actor'>,
  input: ImpactInput,
  impact: Impact,
): Promise<Impact> {
  const traffic = await replay(read, input, impact);
  const live = traffic.breaks.find((each) => each.is_live);
  if (!live) return { ...impact, traffic };

  const [from, to] = endsOf(live);
  const more = traffic.break_count > 1 ? ', and more' : '';
  const message = `This breaks traffic that is in use: ${from} to ${to} on ${live.service}${more}.`;
  return {
    ...impact,
    traffic,
    warnings: [...impact.warnings, { kind: 'breaks_traffic', message }],
  };
}

async function replay(
  read: Pick<Read, 'db' | 'actor'>,
  input: ImpactInput,
  { cases }: Impact,
): Promise<Replay> {
  const { db, actor } = read;
  const has = (effect: 'opens' | 'closes'): boolean =>
    cases.some(
      (each) =>
        each.interface_count > 0 &&
        (each.effects.some((one) => one.effect === effect) || !!each.more_effects?.[effect]),
    );
  const verdicts = VERDICTS.filter((verdict) => has(verdict === 'dropped' ? 'opens' : 'closes'));
  const cohorts = input.cohorts.filter(
    ({ projectId, before }) => before && (isOperator(actor) || projectId === actor.projectId),
  );
  const members = membersOf(cohorts);

  const { rows, isPartial } =
    verdicts.length > 0
      ? await loadRecorded(db, members, { services: servicesAtStake(input, cohorts), verdicts })
      : { rows: [], isPartial: false };
  const { found, isCutShort } = await sortByFate(rows, input, cohorts, actor);

  const now = Date.now();
  const listed = async (fate: Fate): Promise<Replay[Fate]> =>
    (await presentConversations(read, found[fate].slice(0, LISTED))).map((shown) => ({
      ...shown,
      is_live: now - Date.parse(shown.last_seen) < LIVE_MS,
      text: describeConversation(shown, now),
    }));
  return {
    breaks: await listed('breaks'),
    lets_through: await listed('lets_through'),
    break_count: found.breaks.length,
    let_through_count: found.lets_through.length,
    is_partial: isPartial || isCutShort,
    unwatched: has('closes')
      ? sumOf(cohorts, ({ count }) => count) - (await countWatched(db, members))
      : 0,
  };
}

function servicesAtStake({ states }: ImpactInput, cohorts: readonly Cohort[]): ServiceSet {
  const changesFiltering = cohorts.some(
    ({ before, after }) => before?.portSecurity !== after?.portSecurity,
  );
  return changesFiltering
    ? ALL_SERVICES
    : uniteEdges(Array.from(states.atStake.changed, servicesOf));
}

async function sortByFate(
  rows: readonly Recorded[],
  input: ImpactInput,
  cohorts: readonly Cohort[],
  actor: Actor,
): Promise<{ found: Record<Fate, ConversationRow[]>; isCutShort: boolean }> {
  const byMember = new Map(
    cohorts.flatMap((cohort) => {
      const { ids, combinations } = membersOf([cohort]);
      return [...ids, ...combinations].map((key) => [key, cohort]);
    }),
  );
  const judgesOf = remembered((cohort: Cohort) => judgesFor(input, cohort, actor));
  const found: Record<Fate, Map<string, ConversationRow>> = {
    breaks: new Map(),
    lets_through: new Map(),
  };

  let work = 0;
  await new Pace().each(rows, (row) => {
    const cohort = byMember.get(row.combination ?? row.interface_id);
    const fate = row.verdict === 'dropped' ? 'lets_through' : 'breaks';
    if (!cohort || work > MOST_WORK || !counts(row, cohort)) return;
    const { before, after, size } = judgesOf(cohort);
    work += size;
    const conversation = withPortsKnown(toConversation(row));
    const [was, is] = [before.admittedOf(conversation), after.admittedOf(conversation)];
    if (isNoTraffic(fate === 'breaks' ? subtractTraffic(was, is) : subtractTraffic(is, was)))
      return;

    // One conversation has a row for each verdict that it has had.
    const key = [row.interface_id, row.direction, row.protocol, row.remote, row.place].join();
    const later = found[fate].get(key);
    found[fate].set(
      key,
      later ? { ...later, connections: later.connections + row.connections } : row,
    );
  });
  return {
    found: { breaks: [...found.breaks.values()], lets_through: [...found.lets_through.values()] },
    isCutShort: work > MOST_WORK,
  };
}

function counts({ verdict, protocol, is_answered }: Recorded, { ownersRules }: Cohort): boolean {
  // The owner's ACLs may go on dropping it.
  if (verdict === 'dropped') return !ownersRules?.hasAcls;
  // Other protocols may work without an answer.
  return is_answered || protocol !== TCP;
}

function judgesFor(
  input: ImpactInput,
  { projectId, before, after }: Cohort,
  actor: Actor,
): Record<'before' | 'after', TrafficJudge> & { size: number } {
  const { states } = input;
  const [was, is] = [filterOf(states.before, before), filterOf(states.after, after)];
  // A concealed group that the change brings in counts as empty, or a preview would tell who is in it.
  const named = new Set(was.rules.map(({ remote }) => remoteKey(remote)));
  const concealed = isOperator(actor)
    ? new Set()
    : concealedFrom(input, projectId, namesFor(input, projectId));
  const isTold = ({ remote }: Rule): boolean =>
    named.has(remoteKey(remote)) || !concealed.has(remoteKey(remote));

  const bears = (rule: Rule): boolean => states.atStake.bearing.has(rule);
  const rules = { before: was.rules.filter(bears), after: is.rules.filter(bears).filter(isTold) };
  return {
    before: new TrafficJudge({ ...was, rules: rules.before }),
    after: new TrafficJudge({ ...is, rules: rules.after }),
    size: rules.before.length + rules.after.length,
  };
}

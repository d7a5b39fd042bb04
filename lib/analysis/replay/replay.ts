import { type Cohort, groupsOf, joinedOrLeft, type Setup } from '@/lib/analysis/impact/cohorts';
import type { ImpactInput } from '@/lib/analysis/impact/input';
import { isOperator } from '@/lib/auth/permissions';
import type { Db } from '@/lib/db/database';
import { relativeTime } from '@/lib/formats/relative-time';
import { describeConversation, endsOf } from '@/lib/formats/traffic-wording';
import type { Read } from '@/lib/model/context';
import type { Impact, ImpactCase, Warning } from '@/lib/model/schemas/impact';
import type { Replay } from '@/lib/model/schemas/traffic';
import { TCP } from '@/lib/policy/protocol';
import { uniteEdges } from '@/lib/policy/sets/edges';
import { ALL_SERVICES, servicesOf } from '@/lib/policy/sets/service-set';
import { sumOf } from '@/lib/policy/sum-of';
import { presentConversations } from '@/lib/traffic/present';
import { DAY_MS, MINUTE_MS } from '@/lib/traffic/stored';
import { oneEndOfEach } from './both-ends';
import { type Replayed, thoseTurned } from './judge';
import { findInUse, loadRecorded, loadWatched, membersOf, type Watched } from './load';

/** A connection that goes on is recorded again every minute, or less often on a crowded host. */
const LIVE_MS = 10 * MINUTE_MS;
/** Less has not seen a weekly job. */
const LONG_WATCH_DAYS = 7;
const LONG_WATCH_MS = LONG_WATCH_DAYS * DAY_MS;
const LISTED = 20;

type Reader = Pick<Read, 'db' | 'actor'>;

/**
 * Adds the recorded connections that the change would break or let through. They play no part in its
 * token, since traffic moves on between a preview and its save.
 */
export async function withReplay(
  read: Reader,
  input: ImpactInput,
  impact: Impact,
): Promise<Impact> {
  const { db, actor } = read;
  const cohorts = input.cohorts.filter(
    ({ projectId, before }) => before && (isOperator(actor) || projectId === actor.projectId),
  );
  const turningStateless = await findTurningStateless(db, cohorts);
  const traffic = await replay(read, { input, actor, cohorts, turningStateless }, impact);

  const live = traffic.breaks.find((each) => each.is_live);
  const own = new Set(membersOf(cohorts).ids);
  const readdressed = await findInUse(
    db,
    input.losingAddresses.filter((id) => own.has(id)),
    new Date(Date.now() - LIVE_MS),
  );
  const messages = [
    live &&
      `This breaks traffic that is in use: ${endsOf(live).join(' to ')} on ${live.service}${traffic.break_count > 1 ? ', and more' : ''}.`,
    // A record does not say which of the interface's own addresses it used.
    readdressed && `This takes an address from ${readdressed}, whose live traffic may be using it.`,
  ];
  const warnings = messages.flatMap((message): Warning[] =>
    message ? [{ kind: 'breaks_traffic', message }] : [],
  );
  return { ...impact, traffic, warnings: [...impact.warnings, ...warnings] };
}

async function replay(read: Reader, replayed: Replayed, { cases }: Impact): Promise<Replay> {
  const { input, cohorts, turningStateless } = replayed;
  const members = membersOf(cohorts);
  const felt = cases.filter(({ interface_count }) => interface_count > 0);
  const has = (effect: 'opens' | 'closes'): boolean =>
    felt.some(
      (each) => each.effects.some((one) => one.effect === effect) || !!each.more_effects?.[effect],
    );
  const isSpread = new Set(felt.map(({ project }) => project.id)).size > 1;
  const mayBreak = has('closes') || turningStateless.size > 0;
  const changesFiltering =
    turningStateless.size > 0 ||
    cohorts.some(({ before, after }) => before?.portSecurity !== after?.portSecurity);

  async function find(
    isWanted: boolean,
    wasDropped: boolean,
  ): Promise<{ listed: Replay['breaks']; count: number; isPartial: boolean }> {
    if (!isWanted) return { listed: [], count: 0, isPartial: false };
    const services = changesFiltering
      ? ALL_SERVICES
      : uniteEdges(Array.from(input.states.atStake.changed, servicesOf));
    const { rows, isPartial } = await loadRecorded(read.db, members, { services, wasDropped });
    const { turned: atEachEnd, isCutShort } = await thoseTurned(rows, replayed);
    // A dropped connection is recorded as such at one end only.
    const turned = wasDropped ? atEachEnd : await oneEndOfEach(read, atEachEnd);
    const conversations = await presentConversations(read, turned.slice(0, LISTED));
    const places = await placesOf(read.db, isSpread ? conversations : []);
    const listed = conversations.map((shown) => ({
      ...shown,
      is_live: Date.now() - Date.parse(shown.last_seen) < LIVE_MS,
      text: describeConversation(shown, Date.now()) + (places.get(shown.interface_id) ?? ''),
    }));
    return { listed, count: turned.length, isPartial: isPartial || isCutShort };
  }

  const [broken, letThrough] = [await find(mayBreak, false), await find(has('opens'), true)];
  const watched = mayBreak ? await loadWatched(read.db, members) : undefined;
  const unwatched = watched ? sumOf(cohorts, ({ count }) => count) - watched.count : 0;
  return {
    breaks: broken.listed,
    lets_through: letThrough.listed,
    break_count: broken.count,
    let_through_count: letThrough.count,
    is_partial: broken.isPartial || letThrough.isPartial,
    unwatched,
    caveats: watched ? caveatsOf(watched, { unwatched, isPartial: broken.isPartial }, felt) : [],
  };
}

/** By interface, the words that name its project: several may each have a `db-1`. */
async function placesOf(
  db: Db,
  shown: readonly { interface_id: string }[],
): Promise<Map<string, string>> {
  if (shown.length === 0) return new Map();
  const rows = await db.interface.findMany({
    where: { id: { in: shown.map(({ interface_id }) => interface_id) } },
    select: { id: true, project: { select: { name: true } } },
  });
  return new Map(rows.map(({ id, project }) => [id, `, in project ${project.name}`]));
}

/** Only an interface that changes itself can come under stateless groups. */
async function findTurningStateless(db: Db, cohorts: readonly Cohort[]): Promise<Set<Cohort>> {
  const moved = cohorts.filter(
    (cohort) => cohort.after?.portSecurity && joinedOrLeft(cohort).length > 0,
  );
  if (moved.length === 0) return new Set();
  const groups = await db.securityGroup.findMany({
    where: { id: { in: groupsOf(moved) }, stateful: false },
  });
  const isStateless = (setup?: Setup): boolean =>
    !!setup?.portSecurity && groups.some(({ id }) => setup.groupIds.includes(id));
  return new Set(moved.filter(({ before, after }) => isStateless(after) && !isStateless(before)));
}

/** Why more may break than was found. */
function caveatsOf(
  { count, since, leastMs, withLosses }: Watched,
  { unwatched, isPartial }: { unwatched: number; isPartial: boolean },
  cases: readonly ImpactCase[],
): string[] {
  const interfaces = (number: number): string =>
    number === 1 ? '1 interface' : `${number.toLocaleString('en')} interfaces`;
  const mayCloseMulticast = cases
    .flatMap(({ effects }) => effects)
    .some(
      ({ effect, services }) =>
        effect === 'closes' &&
        (services.inverted || services.protocols.some(({ protocol }) => protocol !== TCP)),
    );
  const isBrief = since && Date.now() - since.getTime() < LONG_WATCH_MS;
  return [
    unwatched > 0 &&
      `Traffic is not being watched on ${interfaces(unwatched)}, so what this breaks there is not known.`,
    isPartial && 'There is too much recorded traffic to try it all.',
    isBrief &&
      `Recording began ${relativeTime(since, Date.now())}${count > 1 ? ' on some of them' : ''}, so rarer traffic is not known.`,
    !isBrief &&
      leastMs !== null &&
      leastMs < LONG_WATCH_MS &&
      `Recording ran for less than ${LONG_WATCH_DAYS} days in all${count > 1 ? ' on some of them' : ''}, so rarer traffic is not known.`,
    withLosses > 0 && `Some traffic of ${interfaces(withLosses)} was not recorded.`,
    count > 0 &&
      mayCloseMulticast &&
      'Multicast and broadcast, as of VRRP, are not recorded on OVN.',
  ].filter((caveat) => typeof caveat === 'string');
}

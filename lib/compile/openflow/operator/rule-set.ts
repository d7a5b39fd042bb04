// Operator rules keep their order in the switch, so that no block list is cut out of another rule.
import type { OrderedRule, RuleSet } from '@/lib/formats/operator-protocol';
import { type Family, storedPrefix } from '@/lib/policy/prefix';

import type { Action, AddressField, Flow } from '../flow';
import type { Match } from '../match';
import { PRIORITY, TABLE } from '../pipeline';
import {
  BIT,
  call,
  copyBit,
  listAddress,
  load,
  type Question,
  setBit,
  stepAddress,
  VIEWS,
  withBits,
} from './lookup';
import {
  isTracked,
  laterFragments,
  remoteEnd,
  type ServiceTerms,
  serviceTerms,
  unreadableFragments,
} from './terms';

/** As many rules as one lookup can tell apart. Neighbours with the same action share a level. */
interface Page {
  levels: OrderedRule[][];
  lists: string[];
}

const LEVELS_IN_PAGE = PRIORITY.commit - PRIORITY.drop;
const LISTS_IN_PAGE = 32 - BIT.firstList;
const VALID = ['+trk', '-inv'] as const;
const UNDECIDED = withBits({ decided: false });

const VERDICTS: Record<OrderedRule['action'], Action[]> = {
  allow: [setBit('decided'), setBit('allowed')],
  deny: [setBit('decided'), setBit('denied')],
  pass: [setBit('decided')],
};

/** The one flow that an entry of a list costs, whoever asks and in whichever direction. */
export function listFlow(id: number, entry: string): Flow {
  const source = storedPrefix(entry);
  return flow(PRIORITY.commit, { reg6: listAddress(id), ip: { family: source.family, source } }, [
    setBit('listed'),
  ]);
}

export function* ruleSetFlows(
  { id, rules }: RuleSet & { id: number },
  listIdOf: (name: string) => number,
): Generator<Flow> {
  for (const direction of ['ingress', 'egress'] as const) {
    const own = rules.filter((rule) => rule.direction === direction);
    const pages = paginate(own);
    const beforeAllow = new Set(
      own.slice(0, own.findLastIndex(({ action }) => action === 'allow') + 1),
    );
    for (const view of VIEWS) {
      const question = { direction, view };
      // One after another, since the switch allows few resubmits within each other.
      const steps: Action[] = [load(BIT.denied, 1, 0)];
      for (const [at, page] of pages.entries()) {
        const [search, match] = [1, 2].map((step) => stepAddress(id, question, at * 2 + step)) as [
          number,
          number,
        ];
        if (page.lists.length > 0) {
          steps.push(...call(search));
          for (const family of [4, 6] as const)
            yield searchFlow(search, question, family, page.lists.map(listIdOf));
        }
        steps.push(...call(match));
        yield* pageFlows(match, question, page, beforeAllow);
      }
      const connection = isTracked(view) ? VALID : undefined;
      yield flow(PRIORITY.commit, { reg6: stepAddress(id, question, 0), connection }, steps);
    }
  }
}

function paginate(rules: readonly OrderedRule[]): Page[] {
  const pages: Page[] = [];
  for (const rule of rules) {
    const list = 'list' in rule.remote ? rule.remote.list : undefined;
    const isNewLevel = ({ levels }: Page): boolean => levels.at(-1)?.[0]?.action !== rule.action;
    const isNewList = ({ lists }: Page): boolean => list !== undefined && !lists.includes(list);
    let page = pages.at(-1);
    if (
      !page ||
      (isNewLevel(page) && page.levels.length === LEVELS_IN_PAGE) ||
      (isNewList(page) && page.lists.length === LISTS_IN_PAGE)
    ) {
      pages.push((page = { levels: [], lists: [] }));
    }
    if (isNewLevel(page)) page.levels.push([]);
    if (list && isNewList(page)) page.lists.push(list);
    page.levels.at(-1)?.push(rule);
  }
  return pages;
}

/** Lists match the source address, so the remote's stands there for as long as they are searched. */
function searchFlow(reg6: number, question: Question, family: Family, listIds: number[]): Flow {
  const remote: AddressField = {
    family,
    end: remoteEnd(question),
    isOriginal: isTracked(question.view),
  };
  const source: AddressField = { family, end: 'source', isOriginal: false };
  const searches = listIds.flatMap((id, at) => [
    load(BIT.listed, 1, 0),
    ...call(listAddress(id)),
    copyBit(BIT.listed, BIT.firstList + at),
  ]);
  const actions: Action[] =
    remote.end === 'source' && !remote.isOriginal
      ? searches
      : [
          { kind: 'push', field: source },
          { kind: 'copy', from: remote, to: source },
          ...searches,
          { kind: 'pop', field: source },
        ];
  const connection = remote.isOriginal ? VALID : undefined;
  return flow(PRIORITY.commit, { reg6, reg7: UNDECIDED, connection, ip: { family } }, actions);
}

function* pageFlows(
  reg6: number,
  question: Question,
  { levels, lists }: Page,
  beforeAllow: ReadonlySet<OrderedRule>,
): Generator<Flow> {
  const { view } = question;
  for (const [level, rules] of levels.entries()) {
    for (const rule of rules) {
      const { remote, family, action } = rule;
      const listBit = 'list' in remote ? 2 ** (BIT.firstList + lists.indexOf(remote.list)) : 0;
      const reg7 = { value: UNDECIDED.value + listBit, mask: UNDECIDED.mask + listBit };
      const address =
        'prefix' in remote ? { [remoteEnd(question)]: storedPrefix(remote.prefix) } : {};
      const flowOf = ({ packet, original, side }: ServiceTerms, actions: Action[]): Flow => {
        const match: Match = isTracked(view)
          ? {
              connection: side ? [...VALID, side] : VALID,
              ip: { family, ...packet, original: { ...original, ...address } },
            }
          : { ip: { family, ...packet, ...address } };
        return flow(PRIORITY.commit - level, { reg6, reg7, ...match }, actions);
      };
      for (const terms of serviceTerms(rule, view)) yield flowOf(terms, VERDICTS[action]);
      // A wrong guess at a `pass` could let them by a later deny, or into a later allow.
      for (const terms of action === 'allow' ? [] : unreadableFragments(rule, view))
        yield flowOf(terms, VERDICTS.deny);
      if (action === 'deny') continue;
      // A `pass` must not take them from an `allow` further down that has their first fragment.
      const verdict = VERDICTS[beforeAllow.has(rule) ? 'allow' : 'pass'];
      for (const terms of laterFragments(rule, view)) yield flowOf(terms, verdict);
    }
  }
}

function flow(priority: number, match: Match, actions: readonly Action[]): Flow {
  return { table: TABLE.ingress, priority, match, actions };
}

import { allowancesOf, decide, settleSteps, type Step, stepsOf } from '../evaluator';
import type { Filter } from '../filter';
import { remembered } from '../remembered';
import type { Direction, Rule } from '../rule';
import { countAddresses } from '../sets/address-set';
import { blocksMeet, clipBlocks, subtractBlocks, trafficOf } from '../sets/blocks';
import { holdsAll, holdsPoint } from '../sets/edges';
import { servicePoint, servicesOf } from '../sets/service-set';
import {
  blocksOf,
  FEW_EDGES,
  type TrafficBlock,
  sameTraffic,
  subtractTraffic,
  type TrafficSet,
  trafficSet,
} from '../sets/traffic-set';
import { blockOf, type Conversation, repliesTo, serviceOf } from './conversation';

export interface Attribution {
  /** All that the conversation may stand for passes. */
  isAdmitted: boolean;
  /** Each of these would admit all of it. */
  rules: readonly Rule[];
  /** These admit a part of one that stands for many. */
  partly: readonly Rule[];
}

const SERVICES_REMEMBERED = 10_000;

/** Asks the evaluator about many conversations under one filter. */
export class TrafficJudge {
  /** Peers are many and services few, so each service keeps the rules that could match it. */
  private readonly byService = new Map<string, Filter>();
  private groupsAlone: TrafficJudge | undefined;

  constructor(private readonly filter: Filter) {}

  attribute(conversation: Conversation): Attribution {
    const { direction, remote, shape } = conversation;
    const service = shape === 'single' && serviceOf(conversation);
    if (service) {
      const narrowed = this.narrowedTo(direction, servicePoint(service));
      const { verdict, rules } = decide(narrowed, direction, remote, service);
      return {
        isAdmitted: verdict === 'allow',
        rules: verdict === 'allow' ? rules : [],
        partly: [],
      };
    }
    const block = blockOf(conversation);
    const meeting = allowances(this.filter)[direction].filter((each) => blocksMeet(each, block));
    const whole = meeting.filter(
      ({ addresses, services }) =>
        holdsAll(addresses, block.addresses) && holdsAll(services, block.services),
    );
    // Asked first, since a block list would cut what is admitted into thousands of pieces.
    const isWhollyAdmitted = (): boolean =>
      this.denialsIn(conversation).length === 0 &&
      sameTraffic(this.admittedOf(conversation), trafficSet(block));
    return {
      isAdmitted: whole.length > 0 || isWhollyAdmitted(),
      rules: rulesOf(whole),
      partly: rulesOf(meeting.filter((each) => !whole.includes(each))),
    };
  }

  /** The operator rules that deny some of it. */
  denialsIn(conversation: Conversation): Rule[] {
    const { direction, remote, shape } = conversation;
    if (!this.filter.operatorRules?.length) return [];
    const service = shape === 'single' && serviceOf(conversation);
    if (service) {
      const narrowed = this.narrowedTo(direction, servicePoint(service));
      const { verdict, rules } = decide(narrowed, direction, remote, service);
      return verdict === 'drop' ? [...rules] : [];
    }
    const block = blockOf(conversation);
    return rulesOf(steps(this.filter)[direction].denied.filter((each) => blocksMeet(each, block)));
  }

  /** Whether the default deny has some of it: only that part could a new rule of a group admit. */
  lacksRule(conversation: Conversation): boolean {
    if (!this.filter.operatorRules?.length) return !this.attribute(conversation).isAdmitted;
    this.groupsAlone ??= new TrafficJudge({ ...this.filter, operatorRules: [] });
    const admitted = this.groupsAlone.admittedOf(conversation);
    const { all } = steps(this.filter)[conversation.direction];
    return blocksOf(subtractTraffic(trafficSet(blockOf(conversation)), admitted)).some(
      (block) => !isCovered(block, all),
    );
  }

  admitsReplies(conversation: Conversation): boolean {
    const replies = repliesTo(conversation);
    return !replies || this.attribute(replies).isAdmitted;
  }

  /** The part of a conversation that passes. */
  admittedOf(conversation: Conversation): TrafficSet {
    const block = blockOf(conversation);
    if (conversation.shape === 'single')
      return this.attribute(conversation).isAdmitted ? trafficSet(block) : [];
    return trafficOf(clipBlocks(allowances(this.filter)[conversation.direction], block));
  }

  private narrowedTo(direction: Direction, point: number): Filter {
    const key = `${direction} ${point}`;
    let narrowed = this.byService.get(key);
    if (!narrowed) {
      const mayMatch = (rule: Rule): boolean =>
        rule.direction === direction && holdsPoint(servicesOf(rule), point);
      const rules = this.filter.rules.filter(mayMatch);
      const operatorRules = this.filter.operatorRules?.filter(mayMatch);
      if (this.byService.size >= SERVICES_REMEMBERED) this.byService.clear();
      this.byService.set(key, (narrowed = { ...this.filter, rules, operatorRules }));
    }
    return narrowed;
  }
}

/** An operator rule may cut another into several blocks. What port security off admits has no rule. */
function rulesOf(blocks: readonly { rule: Rule }[]): Rule[] {
  return [...new Set(blocks.map(({ rule }) => rule))].filter(({ id }) => id !== '');
}

const sizeOf = remembered(countAddresses);

/** Taking a block list out of a wide prefix takes milliseconds, and their sizes nearly always tell. */
function isCovered(block: TrafficBlock, by: readonly TrafficBlock[]): boolean {
  const meeting = by.filter((each) => blocksMeet(each, block));
  const long = meeting.filter(({ addresses }) => addresses.length > FEW_EDGES);
  const short = meeting.filter(({ addresses }) => addresses.length <= FEW_EDGES);
  const room = long.reduce((sum, { addresses }) => sum + sizeOf(addresses), 0n);
  return subtractBlocks(block, short).every(
    (left) => countAddresses(left.addresses) <= room && subtractBlocks(left, long).length === 0,
  );
}

const steps = remembered((filter: Filter) => {
  const settle = (direction: Direction): Record<'all' | 'denied', Step[]> => {
    const all = stepsOf(filter, direction);
    return { all, denied: settleSteps(all, ({ rule }) => rule.action === 'allow').denied };
  };
  return { ingress: settle('ingress'), egress: settle('egress') };
});

const allowances = remembered((filter: Filter) => ({
  ingress: allowancesOf(filter, 'ingress'),
  egress: allowancesOf(filter, 'egress'),
}));

import { allowancesOf, decide } from '../evaluator';
import type { Filter } from '../filter';
import { remembered } from '../remembered';
import type { Direction, Rule } from '../rule';
import { blocksMeet, clipBlocks, trafficOf } from '../sets/blocks';
import { holdsAll, holdsPoint } from '../sets/edges';
import { servicePoint, servicesOf } from '../sets/service-set';
import { sameTraffic, type TrafficSet, trafficSet } from '../sets/traffic-set';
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
    return {
      isAdmitted: whole.length > 0 || sameTraffic(this.admittedOf(conversation), trafficSet(block)),
      rules: whole.map(({ rule }) => rule),
      partly: meeting.flatMap((each) => (whole.includes(each) ? [] : each.rule)),
    };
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
      const rules = this.filter.rules.filter(
        (rule) => rule.direction === direction && holdsPoint(servicesOf(rule), point),
      );
      if (this.byService.size >= SERVICES_REMEMBERED) this.byService.clear();
      this.byService.set(key, (narrowed = { ...this.filter, rules }));
    }
    return narrowed;
  }
}

const allowances = remembered((filter: Filter) => ({
  ingress: allowancesOf(filter, 'ingress'),
  egress: allowancesOf(filter, 'egress'),
}));

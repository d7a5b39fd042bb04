import { z } from 'zod';

import { parsePrefix } from '@/lib/policy/prefix';
import { SHAPES } from '@/lib/policy/traffic/conversation';

export const RECORDS_IN_BATCH = 2000;

/** An agent that watches anything sends a batch at least this often, so that quiet is told from unwatched. */
export const HEARTBEAT_MS = 10_000;

const short = z.string().regex(/^[\w-]{1,100}$/);
const time = z.int().min(0).max(4e12);
const count = z.int().min(0).max(1e12);
const place = z.int().min(0).max(65_535);

/** What the server wants watched on one interface. */
export const watchOrder = z.object({
  isMonitored: z.boolean(),
  /** Its connections may be older than their tracking. */
  isAdopted: z.boolean(),
  /** False under stateless groups, whose allowed packets leave no trace. */
  isTracked: z.boolean(),
});

/** Connections that are alike but for their source ports. */
const trafficRecord = z
  .object({
    shape: z.enum(SHAPES),
    direction: z.enum(['ingress', 'egress']),
    protocol: z.int().min(0).max(255).nullable(),
    remote: z.string().max(60).refine(parsePrefix, 'must be an address or a prefix'),
    /** The first and last destination port. An ICMP message is its type times 256, plus its code. */
    places: z.tuple([place, place]).refine(([first, last]) => first <= last, 'must be in order'),
    isDropped: z.boolean(),
    isAnswered: z.boolean(),
    /** Those that began. It is 0 where only older ones went on. */
    connections: count,
    first: time,
    last: time,
  })
  .refine(
    ({ shape, protocol }) => (shape === 'other') === (protocol === null),
    'needs a protocol, unless its shape is "other"',
  );

export const SIGHTS = ['all', 'allowed', 'dropped'] as const;

const portTraffic = z.object({
  /** The interface's. */
  id: short,
  sees: z.enum(SIGHTS),
  /** That of its policy, if the switch held no other while these records came about. */
  version: short.optional(),
  /** It was in monitor mode for some of that time. */
  wasMonitored: z.boolean().optional(),
  records: z.array(trafficRecord).max(RECORDS_IN_BATCH).optional(),
  /** Dropped packets, and connections, that were counted and not recorded. */
  lost: count.optional(),
  /** From then on, connections may also have come and gone uncounted. */
  missedSince: time.optional(),
});

export const trafficBatch = z.object({
  /** Names one life of the agent, in which batches are numbered from 1. */
  run: short,
  sequence: z.int32().positive(),
  from: time,
  to: time,
  /** By the clock of the other times, which the server corrects. */
  sentAt: time,
  /** Every interface that was watched throughout. */
  ports: z
    .array(portTraffic)
    .max(10_000)
    .refine(
      (ports) =>
        ports.reduce((sum, { records = [] }) => sum + records.length, 0) <= RECORDS_IN_BATCH,
      `must hold at most ${RECORDS_IN_BATCH} records in all`,
    ),
});

export type Sight = (typeof SIGHTS)[number];
export type WatchOrder = z.infer<typeof watchOrder>;
export type TrafficRecord = z.infer<typeof trafficRecord>;
export type PortTraffic = z.infer<typeof portTraffic>;
export type TrafficBatch = z.infer<typeof trafficBatch>;

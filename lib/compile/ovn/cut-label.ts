import { z } from 'zod';

import type { Closing } from '@/lib/policy/reply-packets';
import { blocksOf, type TrafficSet, trafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

/** A cut is kept nowhere but in OVN, under this label of its Port_Group. */
export const CUT_KEY = 'portcullis:cut';

interface Labelled {
  until: number;
  closing: Closing | undefined;
}

const areEdges = (points: readonly (number | bigint)[]): boolean =>
  points.length % 2 === 0 && points.every((point, index) => (points[index - 1] ?? -1) < point);

const addresses = z.array(z.string().regex(/^\d+$/).transform(BigInt)).refine(areEdges);
export const labelledTraffic = z
  .array(z.object({ addresses, services: z.array(z.int()).refine(areEdges) }))
  .transform((blocks) => unionTraffic(blocks.map(trafficSet)));

const label = z.object({
  until: z.iso.datetime().transform(Date.parse),
  closing: z
    .object({
      direction: z.enum(['ingress', 'egress']),
      closed: labelledTraffic,
      opposite: labelledTraffic,
      isStateless: z.literal(true).optional(),
      withoutUdp: addresses.optional(),
    })
    .optional(),
});

export function labelTraffic(set: TrafficSet): object[] {
  return blocksOf(set).map((block) => ({ ...block, addresses: block.addresses.map(String) }));
}

export function encodeCut({ until, closing }: Labelled): string {
  return JSON.stringify({
    until: new Date(until),
    closing: closing && {
      direction: closing.direction,
      closed: labelTraffic(closing.closed),
      opposite: labelTraffic(closing.opposite),
      isStateless: closing.isStateless,
      withoutUdp: closing.withoutUdp?.map(String),
    },
  });
}

/** Undefined for a label that someone has damaged. */
export function decodeCut(text: string): Labelled | undefined {
  try {
    const { until, closing } = label.parse(JSON.parse(text));
    return { until, closing };
  } catch {
    return undefined;
  }
}

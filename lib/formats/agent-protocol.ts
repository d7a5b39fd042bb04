import { z } from 'zod';

import { chassisOrders, chassisReport } from './chassis-protocol';
import { OPERATOR_RULES, operatorOrder, sharedChanges } from './operator-protocol';
import { portPolicySchema } from './port-security';
import { instanceDataSchema } from './port-security/instance';
import { watchOrder } from './traffic-protocol';

/** Every call carries the host's token as `Authorization: Bearer`. */
export const AGENT_PATHS = {
  stream: '/api/v1/agent/stream',
  report: '/api/v1/agent/report',
  answer: '/api/v1/agent/answer',
  traffic: '/api/v1/agent/traffic',
} as const;

/** The server pulses this often, and the agent answers each pulse with a report. */
export const PULSE_MS = 5000;

/** Either side that hears nothing for this long takes the other for gone. */
export const SILENCE_MS = 3 * PULSE_MS;

const short = z.string().max(300);
const sentence = z.string().max(2000);
const generation = z.int().nonnegative();
/** Names the history that a generation is counted in, since a restored database counts anew. */
const term = short.optional();

/** Whose an agent's state is, and from which state of the database. */
export const standing = z.object({ installation: short, host: short, generation, term });

/** One port to guard: an interface's, found by its `iface-id`, or the TAP that a manifest names. */
export const hostObject = z.object({
  /** An interface's id, or a manifest's name. */
  name: short,
  id: short,
  /** A digest of the rest and of the operator rules that it names, which the agent quotes when it confirms. */
  version: short,
  bridge: short,
  port: z.union([z.object({ ifaceId: short }), z.object({ tap: short })]),
  guard: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('filter'),
      policy: portPolicySchema,
      operator: operatorOrder.optional(),
    }),
    z.object({
      kind: z.literal('unpinned'),
      mac: short,
      isRouter: z.boolean(),
      operator: operatorOrder,
    }),
    z.object({ kind: z.literal('shut'), reason: sentence }),
    z.object({ kind: z.literal('open') }),
  ]),
  /** A member can delete an interface, so its TAP is then shut. Only operators delete manifests. */
  whenRemoved: z.enum(['shut', 'release']),
  instance: instanceDataSchema.optional(),
  /** Only an interface's traffic is watched. */
  watch: watchOrder.optional(),
});

const tracePacket = z.object({
  direction: z.enum(['ingress', 'egress']),
  protocol: z.int(),
  remoteIp: short,
  localIp: short.optional(),
  port: z.int().optional(),
  icmpType: z.int().optional(),
  icmpCode: z.int().optional(),
});

export const question = z.discriminatedUnion('type', [
  z.object({ type: z.literal('flows'), name: short }),
  z.object({ type: z.literal('trace'), name: short, packet: tracePacket }),
  z.object({ type: z.literal('release'), name: short }),
]);

/** The mapped bridges, where a port with no guard passes nothing. Left out while they stay the same. */
const closedBridges = z.array(short).optional();

/** One line of JSON each. A stream starts with `all`; a `changes` with nothing in it is the pulse. */
export const serverMessage = z.discriminatedUnion('type', [
  standing.extend({
    type: z.literal('all'),
    session: short,
    objects: z.array(hostObject),
    shared: sharedChanges.optional(),
    closedBridges,
  }),
  z.object({
    type: z.literal('changes'),
    generation,
    term,
    objects: z.array(hostObject),
    removed: z.array(short),
    /** By id, for the objects of which only the operator rules that they name have changed. */
    versions: z.record(short, short).optional(),
    shared: sharedChanges.optional(),
    closedBridges,
  }),
  /** Sent only to an agent that has reported a chassis. */
  z.object({ type: z.literal('chassis'), orders: chassisOrders }),
  z.object({ type: z.literal('question'), id: short, question }),
  z.object({ type: z.literal('end'), reason: sentence }),
]);

const objectReport = z.object({
  version: short,
  /** `waiting`: its TAP is not on the bridge. */
  state: z.enum(['enforced', 'waiting', 'failed']),
  reason: sentence.optional(),
  tap: short.optional(),
  cookie: short.optional(),
  flowCount: z.int().nonnegative(),
});

export const switchReport = z.object({
  agentVersion: short,
  capabilities: z.array(short).optional(),
  /** Why the agent cannot work at all, as when Open vSwitch is down. */
  problem: sentence.optional(),
  /** Why it cannot save what it enforces. */
  diskProblem: sentence.optional(),
  objects: z.record(short, objectReport),
  bridges: z.array(
    z.object({
      name: short,
      /** A new port with no guard passes nothing on it. Older agents cannot do that, and do not say. */
      isClosed: z.boolean().optional(),
      /** Its flows could not be read or written; the first warning says why. */
      hasFailed: z.boolean().optional(),
      warnings: z.array(sentence),
      /** What others' flows do: only `NORMAL`, something else, or bypass ours. Absent if not known. */
      ownFlows: z.enum(['plain', 'other', 'bypass']).optional(),
      /** The flows of operator rules and their address lists, which no object counts. */
      sharedFlowCount: z.int().nonnegative().optional(),
      taps: z.array(
        z.object({
          name: short,
          ifaceId: short.nullable(),
          mac: short.optional(),
          /** Why it could not be guarded. */
          obstacle: sentence.optional(),
          /** On a closed bridge: it passes with no guard, having been released or there first. */
          isUnguarded: z.boolean().optional(),
        }),
      ),
    }),
  ),
  /** What `apply --local` has pinned on the host, which the server's objects must keep clear of. */
  localPins: z.array(z.object({ name: short, bridge: short, tap: short })),
  /** `name` is that of the object that it has lost, or its own if it never had one. */
  shutTaps: z.array(z.object({ tap: short, bridge: short, name: short })),
  chassis: chassisReport.optional(),
});

/** By an object's version, then by direction and place in its ACL, as in `ingress/0`. Zeros are left out. */
export const packetCounts = z.record(short, z.record(short, z.number().nonnegative()));

export const reportBody = z.object({
  session: short,
  generation,
  report: switchReport,
  packets: packetCounts,
});

const answer = z.object({
  /** An object's flows, or what a trace printed. */
  lines: z.array(z.string()),
  verdict: z.enum(['allow', 'drop']).optional(),
});

export const answerBody = z.object({
  id: short,
  answer: z.union([z.object({ error: sentence }), answer]),
});

export function knowsOperatorRules({ capabilities = [] }: SwitchReport): boolean {
  return capabilities.includes(OPERATOR_RULES);
}

const RE_ENROL = 'If that is meant, start the agent once with --re-enrol.';

export const LOST_HISTORY = `The agent holds changes that the server's database never had, as after a restore from a backup. ${RE_ENROL}`;

/** Why an agent that holds one state must not take another in its place, if it must not. */
export function whyRefused(held: Standing | undefined, offered: Standing): string | undefined {
  if (!held) return undefined;
  if (held.installation !== offered.installation) {
    return `The agent's state is from another installation of Portcullis. ${RE_ENROL}`;
  }
  if (held.host !== offered.host) {
    return `The agent's state is that of host ${held.host}, and its token is another host's. ${RE_ENROL}`;
  }
  if (held.generation <= offered.generation) return undefined;
  return `The agent holds generation ${held.generation} and the server only ${offered.generation}, as after a restore from a backup. ${RE_ENROL}`;
}

export type Standing = z.infer<typeof standing>;
export type HostObject = z.infer<typeof hostObject>;
export type Question = z.infer<typeof question>;
export type ServerMessage = z.infer<typeof serverMessage>;
export type ObjectReport = z.infer<typeof objectReport>;
export type SwitchReport = z.infer<typeof switchReport>;
export type PacketCounts = z.infer<typeof packetCounts>;
export type ReportBody = z.infer<typeof reportBody>;
export type Answer = z.infer<typeof answer>;
export type AnswerBody = z.infer<typeof answerBody>;

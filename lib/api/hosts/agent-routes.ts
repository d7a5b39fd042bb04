import {
  AGENT_PATHS,
  answerBody,
  reportBody,
  type Standing,
  standing,
} from '@/lib/formats/agent-protocol';
import { trafficBatch } from '@/lib/formats/traffic-protocol';
import { validate } from '@/lib/model/validate';

import type { PublicCall, Route } from '../route';

/** No user signs in here: each call carries a host's token, which the gateway checks. */
const common = { tag: 'Agents', isPublic: true } as const;

export const agentRoutes: Route[] = [
  {
    ...common,
    method: 'GET',
    path: AGENT_PATHS.stream,
    summary: "Stream a host's objects as lines of JSON: all of them, then each change",
    status: 200,
    query: {
      installation: 'The installation that the agent last heard from, if any',
      host: 'The host that it then was',
      generation: 'The generation that it holds',
      term: 'The term that came with that generation',
      capabilities: 'What it can do, separated by commas: operator-rules',
    },
    async handle(call: PublicCall): Promise<Response> {
      const { gateway } = call.runtime.enforcement.agents;
      const capabilities = call.query.get('capabilities')?.split(',') ?? [];
      const body = await gateway.openStream(tokenOf(call), standingOf(call), capabilities);
      const headers = { 'content-type': 'application/x-ndjson', 'x-accel-buffering': 'no' };
      return new Response(body, { headers });
    },
  },
  {
    ...common,
    method: 'POST',
    path: AGENT_PATHS.report,
    summary: "Take an agent's heartbeat, with its statuses and packet counts",
    status: 204,
    body: reportBody,
    async handle(call: PublicCall): Promise<void> {
      const { gateway } = call.runtime.enforcement.agents;
      const hostId = await gateway.authenticate(tokenOf(call));
      await gateway.takeReport(hostId, validate(reportBody, await call.json()));
    },
  },
  {
    ...common,
    method: 'POST',
    path: AGENT_PATHS.answer,
    summary: "Take an agent's answer to a question from its stream",
    status: 204,
    body: answerBody,
    async handle(call: PublicCall): Promise<void> {
      const { gateway } = call.runtime.enforcement.agents;
      const hostId = await gateway.authenticate(tokenOf(call));
      await gateway.takeAnswer(hostId, validate(answerBody, await call.json()));
    },
  },
  {
    ...common,
    method: 'POST',
    path: AGENT_PATHS.traffic,
    summary: 'Take a batch of the connections that an agent has seen',
    status: 204,
    body: trafficBatch,
    async handle(call: PublicCall): Promise<void> {
      const { enforcement, recorder } = call.runtime;
      const hostId = await enforcement.agents.gateway.authenticate(tokenOf(call));
      await recorder.take(hostId, validate(trafficBatch, await call.json()));
    },
  },
];

function tokenOf({ request }: PublicCall): string {
  return request.headers.get('authorization')?.replace(/^Bearer /i, '') ?? '';
}

function standingOf({ query }: PublicCall): Standing | undefined {
  if (!query.has('installation')) return undefined;
  const generation = Number(query.get('generation'));
  return validate(standing, { ...Object.fromEntries(query), generation });
}

import { z } from 'zod';

import { fieldError } from '@/lib/model/errors';
import { type Subject, ENFORCED_KINDS } from '@/lib/model/subject';
import { checkLimit } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';
import { visibleSubjects } from '@/lib/resources/common/visible-subjects';

import type { Call, Route } from '../route';
import { streamChanges } from './change-stream';

const MAX_SUBJECTS = 100;

export const statusOutput = z.object({
  state: z.enum(['pending', 'applied', 'enforced', 'monitoring', 'failed', 'no_switch']),
  reason: z.string(),
  confirmed: z.array(z.string()),
  lagging: z.array(z.string()),
});
const connection = z.enum(['connected', 'unreachable', 'not_configured']);

export const statusRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/status',
    tag: 'Enforcement',
    summary: 'Show how far objects are enforced; those that you cannot see are left out',
    status: 200,
    query: { subject: `KIND:ID, up to ${MAX_SUBJECTS} times. Kinds: ${ENFORCED_KINDS.join(', ')}` },
    reply: z.object({
      statuses: z.record(z.string(), statusOutput),
      health: z.object({
        northbound: connection,
        southbound: connection,
        problem: z.string().nullable(),
      }),
    }),
    async handle({ runtime, actor, query }: Call): Promise<object> {
      const asked = query.getAll('subject').map(parseSubject);
      checkLimit('subject', asked.length, MAX_SUBJECTS, 'subjects in one call');
      const subjects = await runtime.read(actor, (read) => visibleSubjects(read, asked));
      const statuses = await runtime.enforcement.statuses(subjects);
      return {
        statuses: Object.fromEntries(
          subjects.map(({ kind, id }, index) => [`${kind}:${id}`, statuses[index]]),
        ),
        health: runtime.enforcement.health(),
      };
    },
  },
  {
    method: 'GET',
    path: '/api/v1/events',
    tag: 'Enforcement',
    summary:
      'Stream a server-sent event, "changed", whenever a status that you can see may have changed',
    status: 200,
    handle: streamChanges,
  },
];

function parseSubject(text: string): Subject {
  const kind = ENFORCED_KINDS.find((candidate) => text.startsWith(`${candidate}:`));
  if (kind) return { kind, id: text.slice(kind.length + 1) };
  const message = `${quoted(text)} is not KIND:ID with a kind among ${ENFORCED_KINDS.join(', ')}.`;
  throw fieldError('HTTPBadRequest', 'subject', message);
}

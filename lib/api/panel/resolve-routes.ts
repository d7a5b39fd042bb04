import { z } from 'zod';

import type { Call, Route } from '@/lib/api/route';
import { SUBJECT_KINDS } from '@/lib/model/subject';
import { validate } from '@/lib/model/validate';
import { referenced, resolveReference } from '@/lib/resources/common/references';

const question = z.object({ kind: z.enum(SUBJECT_KINDS), reference: z.string() });

export const resolveRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/resolve',
    tag: 'Panel',
    summary: 'Find the one object that a reference stands for',
    status: 200,
    query: {
      kind: `One of ${SUBJECT_KINDS.join(', ')}`,
      reference: "An id, a name in the caller's project, or project/name",
    },
    reply: referenced,
    handle({ runtime, actor, query }: Call): Promise<object> {
      const { kind, reference } = validate(question, Object.fromEntries(query));
      return runtime.read(actor, (read) => resolveReference(read, kind, reference));
    },
  },
];

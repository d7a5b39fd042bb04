import type { Call, Route } from '@/lib/api/route';
import { askSwitch } from '@/lib/explain/ask-switch';
import { explain } from '@/lib/explain/explain';
import { presentExplanation } from '@/lib/explain/present';
import { explainReply, questionInput } from '@/lib/explain/schema';

export const explainRoutes: Route[] = [
  {
    method: 'POST',
    path: '/api/v1/explain',
    tag: 'Panel',
    summary: 'Say whether a packet is allowed and why, and what the switch makes of it',
    status: 200,
    body: questionInput,
    reply: explainReply,
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = await json();
      const explanation = await runtime.read(actor, (read) => explain(read, input));
      const traced = explanation.question.trace ? explanation.checks : [];
      const answers = await Promise.all(traced.map((check) => askSwitch(runtime, actor, check)));
      return presentExplanation(explanation, answers);
    },
  },
];

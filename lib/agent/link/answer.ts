import type { Answer, Question } from '@/lib/formats/agent-protocol';

import type { Host } from '../types';

const MOST_FLOWS = 2000;

export async function answer(host: Host, question: Question): Promise<Answer> {
  switch (question.type) {
    case 'flows': {
      const flows = await host.flows({ origin: 'server', name: question.name });
      return { lines: flows.slice(0, MOST_FLOWS) };
    }
    case 'trace': {
      const key = { origin: 'server', name: question.name } as const;
      const { verdict, output } = await host.trace(key, question.packet);
      return { verdict, lines: output.split('\n') };
    }
    case 'release':
      if (await host.release(question.name)) return { lines: [] };
      throw new Error('That TAP is no longer kept shut.');
  }
}

import type { Verdict } from '@/lib/policy/explain/judge';
import type { SwitchProbe } from '@/lib/policy/explain/probe';

export type Trace =
  /** `text` is the tool's own output. It can name any project's objects. */
  | { readonly verdict: Verdict; readonly tool: string; readonly text: string }
  /** `problem` is a sentence for every user; `text`, if any, is for operators. */
  | { readonly verdict: null; readonly problem: string; readonly text?: string };

/** Asks the switch what it would do with a packet at one interface. Checks no permission. */
export interface Tracer {
  /** Never rejects: where there is no answer, it says why. */
  trace(interfaceId: string, probe: SwitchProbe): Promise<Trace>;
}

export function noTrace(problem: string, text?: string): Trace {
  return { verdict: null, problem, text };
}

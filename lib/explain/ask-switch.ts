import { type Actor, isOperator } from '@/lib/auth/permissions';
import { probeOf } from '@/lib/policy/explain/probe';
import type { Runtime } from '@/lib/runtime';

import type { Check } from './explain';
import type { SwitchAnswer } from './schema';

/** Checks no permission: pass a check that `explain` gave this actor. */
export async function askSwitch(
  runtime: Runtime,
  actor: Actor,
  { party, packet, judgement, generation }: Check,
): Promise<SwitchAnswer> {
  if (judgement.verdict === 'unknown') {
    return {
      verdict: null,
      agreement: 'unavailable',
      message:
        "The switch is not asked, since its answer would tell of another project's addresses.",
    };
  }
  const { enforcement, tracer } = runtime;
  // Before the trace: a status from after it might vouch for flows that the trace never saw.
  const [status] = await enforcement.statuses([{ kind: 'interface', id: party.id }]);
  const traced = await tracer.trace(party.id, probeOf(party.endpoint, packet));
  const answer = (agreement: SwitchAnswer['agreement'], message: string): SwitchAnswer => ({
    verdict: traced.verdict,
    agreement,
    message,
    trace: isOperator(actor) ? traced.text : undefined,
  });
  if (traced.verdict === null) return answer('unavailable', traced.problem);

  if (traced.verdict === 'allow' && judgement.reason === 'router_guard') {
    const message = `${traced.tool} does not see the agent's flow, which drops it ahead of OVN's.`;
    return { ...answer('unavailable', message), verdict: null };
  }

  const finding = `${traced.tool} ${traced.verdict === 'allow' ? 'lets it through' : 'drops it'}`;
  if (traced.verdict === judgement.verdict) return answer('agrees', `${finding} too.`);
  if (status?.state === 'failed') return answer('disagrees', `${finding}. ${status.reason}`);
  if (status?.state !== 'enforced' && status?.state !== 'monitoring') {
    const why = status?.reason ?? '';
    return answer('not_enforced_yet', `${finding}: the saved policy is not enforced yet. ${why}`);
  }
  const now = await runtime.read(actor, ({ db }) => db.installation.findFirstOrThrow());
  if (now.generation !== generation) {
    return answer('not_enforced_yet', `${finding}, but a change was saved meanwhile. Ask again.`);
  }
  return answer(
    'disagrees',
    `${finding}, although the saved policy is enforced. Something besides these rules decides. Trust the switch, and have an operator read the trace.`,
  );
}

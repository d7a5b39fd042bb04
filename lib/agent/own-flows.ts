import type { Survey } from './bridge-keeper';
import { findBypass, isNormalFlow } from './foreign-flows';
import type { BridgeView } from './switch/database';
import type { BridgeTools } from './switch/tools';
import type { BridgeStatus } from './types';

/** For a bridge that we do not survey, since an operator may yet adopt its TAPs. */
export async function readOwnFlows(
  bridge: BridgeView,
  tools: BridgeTools,
): Promise<BridgeStatus['ownFlows']> {
  // OVN's bridge has very many flows, and no TAP to adopt.
  if (bridge.name === 'br-int' || bridge.ports.some(({ isOvns }) => isOvns)) return undefined;
  const foreign = await tools.dump().catch(() => undefined);
  return (
    foreign && ownFlowsOf({ foreign, bypass: findBypass(bridge, foreign, []), addsNormal: false })
  );
}

export function ownFlowsOf({
  foreign,
  bypass,
  addsNormal,
}: Pick<Survey, 'foreign' | 'bypass' | 'addsNormal'>): BridgeStatus['ownFlows'] {
  if (bypass) return 'bypass';
  return addsNormal || (foreign.length > 0 && foreign.every(isNormalFlow)) ? 'plain' : 'other';
}

import { BRIDGE } from '@/lib/compile/backends/bridge';

import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import type { Host, Objection, Segment, BindingRequest, Target } from '../model';
import { canEnforce } from './capabilities';
import { vifOn, whyNotPluggable } from './software-switch';

/** A plain bridge that the host's agent guards. What joins it to other hosts is the operator's. */
export class OpenVswitchDriver extends MechanismDriver {
  readonly name = 'openvswitch';
  override readonly takesAnyRule = true;

  bind({ port, host: { agent } }: BindingRequest, [segment]: readonly Segment[]): Offer {
    const unpluggable = whyNotPluggable(port);
    if (unpluggable) return unpluggable;
    if (!agent) return { reason: 'the host has no agent', remedy: 'Add the host, and run one.' };
    if (agent.isDead) return { reason: "the host's agent has stopped", remedy: 'Start it.' };
    if (segment && agent.bridge) return { segment, vif: vifOn(agent.bridge) };
    return { reason: 'the host has no bridge for the network', remedy: 'Map the network there.' };
  }

  override validateExtension(alias: string, candidate: Candidate): true | Objection {
    return canEnforce(BRIDGE, alias, candidate.port) ?? super.validateExtension(alias, candidate);
  }

  override backend({ agent }: Host): Target | undefined {
    return agent && { name: 'bridge', agent };
  }
}

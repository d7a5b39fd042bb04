import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import { PORT_SECURITY } from '../extensions/port-security';
import { SECURITY_GROUP } from '../extensions/security-group';
import { VLAN_TRANSPARENT } from '../extensions/vlan-transparent';
import type { Agent, Host, Objection, Port, Segment, Subject } from '../model';
import { vifOn, whyNotPluggable } from './software-switch';

/** A plain bridge that the host's agent guards. What joins it to other hosts is the operator's. */
export class OpenVswitchDriver extends MechanismDriver {
  readonly name = 'openvswitch';
  override readonly takesAnyRule = true;

  bind({ port, host: { agent } }: Subject, [segment]: readonly Segment[]): Offer {
    const unpluggable = whyNotPluggable(port);
    if (unpluggable) return unpluggable;
    if (!agent) return { reason: 'the host has no agent', remedy: 'Add the host, and run one.' };
    if (agent.isDead) return { reason: "the host's agent has stopped", remedy: 'Start it.' };
    if (segment && agent.bridge) return { segment, vif: vifOn(agent.bridge) };
    return { reason: 'the host has no bridge for the network', remedy: 'Map the network there.' };
  }

  override validateExtension(alias: string, candidate: Candidate): true | Objection {
    if (alias === SECURITY_GROUP) return true;
    if (alias === PORT_SECURITY) return canPin(candidate.port);
    if (alias === VLAN_TRANSPARENT) {
      return { reason: 'its guards drop tagged frames', remedy: 'Use an OVN host.' };
    }
    return super.validateExtension(alias, candidate);
  }

  override backend({ agent }: Host): Agent | undefined {
    return agent;
  }
}

function canPin({ mac, fixedIps, pairs }: Port): true | Objection {
  if (pairs.some((pair) => pair.mac !== mac)) {
    return {
      reason: 'it pins an interface to one MAC, and an address pair has another',
      remedy: "Give the pair the interface's own MAC.",
    };
  }
  if (fixedIps.length + pairs.length > 0) return true;
  return { reason: 'it pins an interface to its addresses', remedy: 'Give the interface one.' };
}

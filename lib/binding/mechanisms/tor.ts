import { entriesOf, RACK_SWITCH } from '@/lib/compile/backends/rack-switch';

import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import { isOperatorExtension } from '../extensions/operator-policy';
import { SECURITY_GROUP } from '../extensions/security-group';
import { VLAN_TRANSPARENT } from '../extensions/vlan-transparent';
import type { Host, Objection, Segment, BindingRequest, Target } from '../model';
import { canEnforce } from './capabilities';
import { bypassesHost } from './sriovnicswitch';

export const TOR = 'tor';

const NOT_CABLED = { reason: 'the host is not cabled to a rack switch' };

/** A top-of-rack OpenFlow switch, with no connection tracking and a table of limited size. */
export class TorDriver extends MechanismDriver {
  readonly name = TOR;

  bind({ host: { rackSwitch } }: BindingRequest, segments: readonly Segment[]): Offer {
    if (!rackSwitch) return NOT_CABLED;
    const segment = segments.find(({ type }) => type === 'vxlan');
    if (!segment) return { reason: 'it takes only vxlan segments' };
    const { isDead, bridge, physnet, vlan } = rackSwitch;
    if (isDead) return { reason: "the switch's agent has stopped", remedy: 'Start it.' };
    if (!bridge) {
      const remedy = 'Map the network there.';
      return { reason: 'the switch has no bridge for the network', remedy };
    }
    if (vlan === undefined) {
      return { reason: 'the switch has no free VLAN', remedy: 'Widen its range of VLANs.' };
    }
    return { segment, handsDown: [{ type: 'vlan', physnet, id: vlan, isDynamic: true }] };
  }

  override validateExtension(alias: string, candidate: Candidate): true | Objection {
    if (alias === VLAN_TRANSPARENT) return { reason: 'it uses the VLAN tag itself' };
    const answer = canEnforce(RACK_SWITCH, alias, candidate.port);
    if (!answer) return super.validateExtension(alias, candidate);
    const needsRoom = answer === true && (alias === SECURITY_GROUP || isOperatorExtension(alias));
    return whyUnseen(candidate) ?? (needsRoom ? whyNotHeld(candidate) : undefined) ?? answer;
  }

  override backend({ rackSwitch }: Host): Target | undefined {
    return rackSwitch && { name: 'rack-switch', agent: rackSwitch };
  }
}

/** A switch can filter only the frames that reach it. */
function whyUnseen({ port, host }: BindingRequest): Objection | undefined {
  if (!bypassesHost(port)) return { reason: 'guests on one bridge talk without passing it' };
  if (host.isVepa) return undefined;
  return {
    reason: 'two functions of one NIC can talk without passing it',
    remedy: "Put the host's NICs in VEPA mode, and declare that in its wiring.",
  };
}

function whyNotHeld({ port, host: { rackSwitch } }: BindingRequest): Objection | undefined {
  if (!rackSwitch) return NOT_CABLED;
  if (!port.rules) return { reason: 'the rules were not read' };
  const needed = rackSwitch.usedByOthers + entriesOf(port.rules);
  if (needed <= rackSwitch.budget) return undefined;
  return {
    reason: `the switch would need ${needed} entries${port.hasOperatorRules ? ', operator rules included' : ''}, and its budget is ${rackSwitch.budget}`,
    remedy: 'Use fewer ports, addresses or rules, or have the budget raised.',
  };
}

import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import { PORT_SECURITY } from '../extensions/port-security';
import { SECURITY_GROUP } from '../extensions/security-group';
import { VLAN_TRANSPARENT } from '../extensions/vlan-transparent';
import type { Objection, Segment, Subject } from '../model';
import { vifOn, whyNotPluggable } from './software-switch';

export const INTEGRATION_BRIDGE = 'br-int';

const ENFORCED = [SECURITY_GROUP, PORT_SECURITY, VLAN_TRANSPARENT];

export class OvnDriver extends MechanismDriver {
  readonly name = 'ovn';
  override readonly takesAnyRule = true;

  bind({ port, host: { chassis } }: Subject, segments: readonly Segment[]): Offer {
    const unpluggable = whyNotPluggable(port);
    if (unpluggable) return unpluggable;
    if (!chassis) {
      const remedy = "Name a chassis's hostname. Chassis are known only with --ovn-sb.";
      return { reason: 'the host is no OVN chassis', remedy };
    }
    if (chassis.isDead) {
      return { reason: "the host's chassis has stopped", remedy: 'Start ovn-controller there.' };
    }
    const segment = segments.find(({ physnet }) => !physnet || chassis.physnets.includes(physnet));
    if (segment) return { segment, vif: vifOn(INTEGRATION_BRIDGE) };
    return {
      reason: "the chassis has no bridge to the segment's physical network",
      remedy: 'Add it to ovn-bridge-mappings there.',
    };
  }

  override validateExtension(alias: string, candidate: Candidate): true | Objection {
    return ENFORCED.includes(alias) || super.validateExtension(alias, candidate);
  }

  override backend(): 'ovn' {
    return 'ovn';
  }
}

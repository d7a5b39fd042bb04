import { OVN } from '@/lib/compile/backends/ovn';

import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import type { Objection, Segment, BindingRequest, Target } from '../model';
import { canEnforce } from './capabilities';
import { vifOn, whyNotPluggable } from './software-switch';

export const INTEGRATION_BRIDGE = 'br-int';

export class OvnDriver extends MechanismDriver {
  readonly name = 'ovn';
  override readonly takesAnyRule = true;

  bind({ port, host: { chassis } }: BindingRequest, segments: readonly Segment[]): Offer {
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
    return canEnforce(OVN, alias, candidate.port) ?? super.validateExtension(alias, candidate);
  }

  override backend(): Target {
    return { name: 'ovn' };
  }
}

import { type Candidate, MechanismDriver, type Offer } from '../drivers';
import { isOperatorExtension } from '../extensions/operator-policy';
import { PORT_SECURITY } from '../extensions/port-security';
import { SECURITY_GROUP } from '../extensions/security-group';
import { VLAN_TRANSPARENT } from '../extensions/vlan-transparent';
import {
  isSwitchdev,
  type Objection,
  type Port,
  type Segment,
  type BindingRequest,
} from '../model';

const FILTERS_NOTHING = 'an SR-IOV NIC filters nothing';

/** Whether the guest is handed a part of the NIC that no software on the host sees into. */
export function bypassesHost(port: Port): boolean {
  return port.vnicType !== 'normal' && !(port.vnicType === 'direct' && isSwitchdev(port));
}

export class SriovDriver extends MechanismDriver {
  readonly name = 'sriovnicswitch';

  bind({ port, host }: BindingRequest, segments: readonly Segment[]): Offer {
    if (!bypassesHost(port)) return { reason: 'it binds only functions of an SR-IOV NIC' };
    const physical = segments.filter(({ physnet }) => physnet !== null);
    if (physical.length === 0) {
      return {
        reason: 'a NIC cannot end a tunnel',
        remedy: 'Use a vlan or flat network, or a vxlan one behind a rack switch.',
      };
    }
    // A whole NIC is handed over as it is, and needs nothing of its host.
    const isWhole = port.vnicType === 'direct-physical';
    const segment = physical.find(
      ({ physnet }) => isWhole || host.sriovPhysnets.includes(physnet ?? ''),
    );
    if (!segment) {
      return {
        reason: "the host has no SR-IOV NIC on the segment's physical network",
        remedy: "Declare it in the host's wiring.",
      };
    }
    if (!isWhole && ![host.chassis, host.agent].some((sign) => sign && !sign.isDead)) {
      const remedy = 'Run ovn-controller or the agent there.';
      return { reason: 'the host gives no sign of life', remedy };
    }
    const details = { port_filter: false, connectivity: 'l2', vlan: String(segment.id ?? 0) };
    return { segment, vif: { type: isWhole ? 'hostdev_physical' : 'hw_veb', details } };
  }

  override validateExtension(alias: string, candidate: Candidate): true | Objection {
    if (alias === VLAN_TRANSPARENT) return true;
    if (isOperatorExtension(alias)) {
      return {
        reason: FILTERS_NOTHING,
        remedy: 'Use a normal interface, or a rack switch with VEPA.',
      };
    }
    if (alias !== SECURITY_GROUP && alias !== PORT_SECURITY) {
      return super.validateExtension(alias, candidate);
    }
    return {
      reason: FILTERS_NOTHING,
      remedy: 'Use a normal interface, or go without groups and port security.',
    };
  }
}

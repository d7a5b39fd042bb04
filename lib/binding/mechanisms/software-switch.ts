import { isSwitchdev, type Objection, type Port, type Vif } from '../model';

/** A software switch sees a NIC's function only in switchdev mode, through its representor. */
export function whyNotPluggable(port: Port): Objection | undefined {
  if (port.vnicType === 'normal' || (port.vnicType === 'direct' && isSwitchdev(port))) {
    return undefined;
  }
  return { reason: `a ${port.vnicType} interface bypasses the host's switch` };
}

export function vifOn(bridge: string): Vif {
  return { type: 'ovs', details: { port_filter: true, connectivity: 'l2', bridge_name: bridge } };
}

import { ExtensionDriver, type ValidationMode } from '../drivers';
import type { Port } from '../model';

export const VLAN_TRANSPARENT = 'vlan-transparent';

/** A guest's own VLAN tags arrive only if every switch on the way lets them through. */
export class VlanTransparentExtension extends ExtensionDriver {
  readonly alias = VLAN_TRANSPARENT;

  override validationMode({ network }: Port): ValidationMode {
    return network.vlanTransparent ? 'all' : 'none';
  }
}

import { ExtensionDriver, type ValidationMode } from '../drivers';
import type { Port } from '../model';

export const PORT_SECURITY = 'port-security';

/** The pin to the interface's own addresses, and default deny. */
export class PortSecurityExtension extends ExtensionDriver {
  readonly alias = PORT_SECURITY;

  override validationMode({ portSecurity }: Port): ValidationMode {
    return portSecurity ? 'one' : 'none';
  }
}

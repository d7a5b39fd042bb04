import { ExtensionDriver, type ValidationMode } from '../drivers';
import type { Port } from '../model';

export const SECURITY_GROUP = 'security-group';

export class SecurityGroupExtension extends ExtensionDriver {
  readonly alias = SECURITY_GROUP;

  override validationMode({ groups }: Port): ValidationMode {
    return groups.length > 0 ? 'one' : 'none';
  }
}

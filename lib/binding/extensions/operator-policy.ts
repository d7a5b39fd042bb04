import { ExtensionDriver, type ValidationMode } from '../drivers';
import type { Port } from '../model';

export const OPERATOR_POLICY = 'operator-policy';
export const QUARANTINE = 'quarantine';

/** Operator rules hold with no group, and with port security off. */
export class OperatorPolicyExtension extends ExtensionDriver {
  readonly alias = OPERATOR_POLICY;

  override validationMode({ hasOperatorRules }: Port): ValidationMode {
    return hasOperatorRules ? 'one' : 'none';
  }
}

export class QuarantineExtension extends ExtensionDriver {
  readonly alias = QUARANTINE;

  override validationMode({ isQuarantined }: Port): ValidationMode {
    return isQuarantined ? 'one' : 'none';
  }
}

export function isOperatorExtension(alias: string): boolean {
  return alias === OPERATOR_POLICY || alias === QUARANTINE;
}

import type { Role } from './permissions';

export interface RoleMapping {
  /** A value of the groups claim. */
  group: string;
  projectName: string;
  role: Exclude<Role, 'admin'>;
}

export const OFFLINE_ACCESS_MODES = ['consent', 'silent', 'off'] as const;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** The provider's name on the sign-in button. */
  label: string;
  scopes: string;
  /** How to ask for `offline_access`, where the provider offers it. */
  offlineAccess: (typeof OFFLINE_ACCESS_MODES)[number];
  /** A claim's name, or a dotted path such as `realm_access.roles`. */
  groupsClaim: string;
  mappings: readonly RoleMapping[];
  /** The only way for a claim to make an operator. */
  adminGroup?: string;
}

export type Claims = Readonly<Record<string, unknown>>;

export interface ClaimedRole {
  projectName: string;
  role: Role;
}

/** The first start creates a user and a project of this name. */
export const ADMIN_NAME = 'admin';

/** Undefined when the claims do not tell the groups, which is not the same as telling of none. */
export function claimedRoles(
  {
    groupsClaim,
    mappings,
    adminGroup,
  }: Pick<OidcSettings, 'groupsClaim' | 'mappings' | 'adminGroup'>,
  claims: Claims,
): ClaimedRole[] | undefined {
  const claim = claimAt(claims, groupsClaim);
  if (claim === undefined || claim === null) return undefined;
  const groups = [claim].flat();
  const roles: ClaimedRole[] = mappings
    .filter(({ group }) => groups.includes(group))
    .map(({ projectName, role }) => ({ projectName, role }));
  if (adminGroup && groups.includes(adminGroup)) {
    roles.push({ projectName: ADMIN_NAME, role: 'admin' });
  }
  return roles;
}

/** A whole name wins over a path, since some providers name claims with URLs. */
function claimAt(claims: Claims, path: string): unknown {
  if (Object.hasOwn(claims, path)) return claims[path];
  return path.split('.').reduce<unknown>((value, key) => {
    const isObject = typeof value === 'object' && value !== null;
    return isObject && Object.hasOwn(value, key) ? (value as Claims)[key] : undefined;
  }, claims);
}

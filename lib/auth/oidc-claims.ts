import type { Role } from './permissions';

export interface RoleMapping {
  /** A value of the groups claim. */
  group: string;
  projectName: string;
  role: Exclude<Role, 'admin'>;
}

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** The provider's name on the sign-in button. */
  label: string;
  scopes: string;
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

export function claimedRoles(
  {
    groupsClaim,
    mappings,
    adminGroup,
  }: Pick<OidcSettings, 'groupsClaim' | 'mappings' | 'adminGroup'>,
  claims: Claims,
): ClaimedRole[] {
  const groups = [claimAt(claims, groupsClaim)].flat();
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

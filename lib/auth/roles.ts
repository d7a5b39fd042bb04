import { type Role, ROLES } from './permissions';

export interface Assignment {
  readonly role: Role;
  readonly project: { readonly id: string; readonly enabled: boolean };
}

export const ROLE_SUMMARIES: Record<Role, string> = {
  admin: 'An operator: manages every project, user and quota',
  member: 'Sees and changes networks and groups in one project',
  reader: 'Sees one project and changes nothing',
};

export function isRole(name: string): name is Role {
  return ROLES.some((role) => role === name);
}

/** The role itself and every weaker one. */
export function impliedRoles(role: Role): Role[] {
  return ROLES.slice(ROLES.indexOf(role));
}

export function strongestRole(roles: readonly Role[]): Role | undefined {
  return ROLES.find((role) => roles.includes(role));
}

export function weakerRole(one: Role, other: Role): Role {
  return impliedRoles(one).includes(other) ? other : one;
}

/** `admin` reaches every project. A disabled project admits nobody, and its roles count nowhere. */
export function roleIn(
  project: Assignment['project'],
  assignments: readonly Assignment[],
): Role | undefined {
  if (!project.enabled) return undefined;
  const held = assignments.filter(
    (each) => each.project.enabled && (each.role === 'admin' || each.project.id === project.id),
  );
  return strongestRole(held.map(({ role }) => role));
}

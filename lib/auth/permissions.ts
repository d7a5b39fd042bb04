export const ROLES = ['admin', 'member', 'reader'] as const;
export type Role = (typeof ROLES)[number];

/** Who is acting, and in which project. */
export interface Actor {
  readonly userId: string;
  readonly userName: string;
  readonly projectId: string;
  readonly projectName: string;
  /** The strongest role held. `admin` makes an operator, and reaches every project. */
  readonly role: Role;
  /** Set when acting from a browser. It names the session, and is not its secret. */
  readonly sessionId?: string;
  /** Set when acting through an application credential. */
  readonly credentialId?: string;
}

const PERMISSIONS = {
  'policy:read': { roles: ROLES, does: 'see networks and groups' },
  'policy:write': { roles: ['admin', 'member'], does: 'change networks and groups' },
  'share:everyone': { roles: ['admin'], does: 'share with every project' },
  'quota:manage': { roles: ['admin'], does: "change quotas or see another project's" },
  'hosts:manage': { roles: ['admin'], does: 'see or change hosts and what is placed on them' },
  'guardrails:manage': { roles: ['admin'], does: 'change guardrails' },
  'policies:manage': {
    roles: ['admin'],
    does: 'change operator policies or quarantine an interface',
  },
  'logs:manage': { roles: ['admin'], does: 'choose the traffic that is exported' },
  'identity:manage': { roles: ['admin'], does: 'manage projects, users and roles' },
} as const satisfies Record<string, { roles: readonly Role[]; does: string }>;

export type Permission = keyof typeof PERMISSIONS;

export function isOperator(actor: Pick<Actor, 'role'>): boolean {
  return actor.role === 'admin';
}

/** Why the actor lacks the permission, or undefined when they have it. */
export function denialReason(
  actor: Pick<Actor, 'role'>,
  permission: Permission,
): string | undefined {
  const { roles, does } = PERMISSIONS[permission];
  const allowed: readonly Role[] = roles;
  if (allowed.includes(actor.role)) return undefined;
  return `Only ${allowed.includes('member') ? 'members and operators' : 'operators'} can ${does}.`;
}

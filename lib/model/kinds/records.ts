// Kinds that are only logged. What they cause on a switch is announced as changes of other kinds.
import { NOT_ENFORCED } from './descriptor';

const RECORD = { ...NOT_ENFORCED, parent: null, references: {}, resource: null } as const;
const OF_PROJECT = { ...RECORD, audience: 'project' } as const;
const OF_IDENTITY = { ...RECORD, audience: 'operators' } as const;
const OF_USER = { ...OF_IDENTITY, parent: 'user_id', references: { user_id: true } } as const;

export const cluster = { ...OF_PROJECT, noun: 'cluster', references: { network_id: true } };
export const balancer = { ...OF_PROJECT, noun: 'load balancer', parent: 'cluster_id' };
export const manifest = { ...OF_PROJECT, noun: 'manifest', parent: 'cluster_id' };
export const guardrail = { ...OF_PROJECT, noun: 'guardrail' };
export const quota = { ...OF_PROJECT, noun: 'quotas' };

export const log = {
  ...RECORD,
  audience: 'operators',
  noun: 'traffic log',
  references: { resource_id: true, target_id: true },
} as const;

export const project = { ...OF_IDENTITY, noun: 'project' };
export const user = { ...OF_IDENTITY, noun: 'user', references: { default_project_id: true } };
export const roleAssignment = { ...OF_USER, noun: 'role' };
export const applicationCredential = { ...OF_USER, noun: 'application credential' };

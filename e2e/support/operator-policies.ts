import type { Client, Json } from './client';

export const POLICIES = '/api/v1/operator-policies';
export const quarantinePath = (id: string) => `/api/v1/interfaces/${id}/quarantine`;

let made = 0;

/** Unless the attributes say otherwise, it is for every protocol, inwards over IPv4, from anywhere. */
const ruleThat =
  (action: string) =>
  (attributes: object = {}) => ({ action, direction: 'ingress', ...attributes });

export const [allow, deny, pass] = [ruleThat('allow'), ruleThat('deny'), ruleThat('pass')];

/** By default it is for every project, and is tried after those that were made before it. */
export function policyBody(rules: object[], attributes: object = {}) {
  made += 1;
  return { name: `policy-${made}`, priority: 1000 + made, project_id: null, rules, ...attributes };
}

export async function addPolicy(
  admin: Client,
  rules: object[],
  attributes: object = {},
): Promise<Json> {
  return (await admin.ok('POST', POLICIES, policyBody(rules, attributes))).operator_policy;
}

export async function changePolicy(admin: Client, policy: Json, changes: object): Promise<Json> {
  const { name, description, priority, project_id, security_group, rules } = policy;
  const body = { name, description, priority, project_id, security_group, rules, ...changes };
  return (await admin.ok('PUT', `${POLICIES}/${policy.id}`, body)).operator_policy;
}

export async function deletePolicies(admin: Client) {
  for (const { id } of (await admin.ok('GET', POLICIES)).operator_policies)
    await admin.ok('DELETE', `${POLICIES}/${id}`);
}

import type pg from 'pg';

import { listTables, quote } from '../dump/catalogue';
import { keepSharesRevoked, SHARE_TABLES } from './shares';
import { type Latest, type Step, runSteps } from './steps';

const TABLES = [
  'installation',
  'users',
  'projects',
  'role_assignments',
  'application_credentials',
  'tokens',
  'browser_sessions',
  'oidc_identities',
  'hosts',
  'known_chassis',
  'last_bindings',
  'interfaces',
  ...SHARE_TABLES,
];

/**
 * In each, `latest_TABLE` holds the rows of the database that was replaced. A step that has something
 * to tell returns it as `note`. Roles sort from the strongest to the weakest.
 */
const STEPS: Step[] = [
  `DELETE FROM users WHERE id NOT IN (SELECT id FROM latest_users)
   RETURNING format('User %s stays deleted.', name) AS note`,

  `UPDATE users u SET enabled = false FROM latest_users l
   WHERE l.id = u.id AND u.enabled AND NOT l.enabled
   RETURNING format('User %s stays disabled.', u.name) AS note`,

  `UPDATE users u SET password_hash = l.password_hash FROM latest_users l
   WHERE l.id = u.id AND l.password_hash IS DISTINCT FROM u.password_hash
   RETURNING format('User %s keeps the newer password.', u.name) AS note`,

  `UPDATE users u SET sign_in_epoch = l.sign_in_epoch FROM latest_users l WHERE l.id = u.id`,

  `UPDATE projects p SET enabled = false FROM latest_projects l
   WHERE l.id = p.id AND p.enabled AND NOT l.enabled
   RETURNING format('Project %s stays disabled.', p.name) AS note`,

  // A role that has given way to a weaker one leaves that one.
  `INSERT INTO role_assignments SELECT l.* FROM latest_role_assignments l
   WHERE l.project_id IN (SELECT id FROM projects) AND EXISTS (
     SELECT FROM role_assignments a WHERE a.user_id = l.user_id
       AND (a.role = 'admin' AND l.role <> 'admin' OR a.project_id = l.project_id AND a.role <= l.role))
   ON CONFLICT (user_id, project_id, role) DO UPDATE SET from_oidc = excluded.from_oidc`,

  // A role that has given way to a stronger, mapped one must lapse as that one would.
  `UPDATE role_assignments a SET from_oidc = true FROM (
     SELECT a.user_id, a.project_id, a.role FROM role_assignments a
     JOIN latest_role_assignments l USING (user_id, project_id) WHERE l.role <= a.role
     GROUP BY 1, 2, 3 HAVING bool_and(l.from_oidc)) mapped
   WHERE (a.user_id, a.project_id, a.role) = (mapped.user_id, mapped.project_id, mapped.role)`,

  `DELETE FROM role_assignments a USING users u, projects p
   WHERE u.id = a.user_id AND p.id = a.project_id AND NOT EXISTS (
     SELECT FROM latest_role_assignments l
     WHERE l.user_id = a.user_id AND l.project_id = a.project_id AND l.role <= a.role)
   RETURNING format('User %s stays without the role %s in %s.', u.name, a.role, p.name) AS note`,

  `DELETE FROM application_credentials c USING users u
   WHERE u.id = c.user_id AND c.id NOT IN (SELECT id FROM latest_application_credentials)
   RETURNING format('Credential %s of %s stays deleted.', c.name, u.name) AS note`,

  `DELETE FROM tokens WHERE hash NOT IN (SELECT hash FROM latest_tokens)`,

  `DELETE FROM browser_sessions
   WHERE (id, sign_in_epoch) NOT IN (SELECT id, sign_in_epoch FROM latest_browser_sessions)`,

  // A database that an earlier version left knows nothing of the provider's answers.
  `UPDATE oidc_identities i
   SET (refresh_token, next_check_at, groups_seen_at, mapped_roles, refused) =
     (l.refresh_token, l.next_check_at, l.groups_seen_at, l.mapped_roles, l.refused)
   FROM latest_oidc_identities l WHERE l.user_id = i.user_id AND l.groups_seen_at IS NOT NULL`,

  `DELETE FROM oidc_identities WHERE user_id NOT IN (SELECT user_id FROM latest_oidc_identities)`,

  `UPDATE hosts h SET (token_digest, token_issued_at) =
     (SELECT token_digest, token_issued_at FROM latest_hosts l WHERE l.id = h.id)
   WHERE token_digest IS DISTINCT FROM (SELECT token_digest FROM latest_hosts l WHERE l.id = h.id)
   RETURNING format(CASE WHEN token_digest IS NULL THEN 'Host %s stays without a token.'
     ELSE 'Host %s keeps the newer token.' END, name) AS note`,

  // An interface in quarantine counts in no combination of groups.
  `UPDATE combinations c SET interface_count = interface_count - held.count FROM (
     SELECT i.combination, count(*) FROM interfaces i JOIN latest_interfaces l USING (id)
     WHERE l.quarantined_at IS NOT NULL GROUP BY 1) held
   WHERE held.combination = c.id`,

  `DELETE FROM combinations WHERE interface_count = 0`,

  `UPDATE interfaces i SET (quarantined_at, quarantine_reason, quarantine_allow, combination) =
     (l.quarantined_at, l.quarantine_reason, l.quarantine_allow, '')
   FROM latest_interfaces l WHERE l.id = i.id AND l.quarantined_at IS NOT NULL
   RETURNING format('Interface %s stays in quarantine.', coalesce(nullif(i.name, ''), i.id)) AS note`,

  // Guests stay where they last ran, and a chassis that has stopped since must still be waited for.
  `INSERT INTO known_chassis SELECT * FROM latest_known_chassis
   ON CONFLICT (name) DO UPDATE SET left_in_sight = excluded.left_in_sight`,

  `INSERT INTO last_bindings SELECT * FROM latest_last_bindings
   ON CONFLICT (port) DO UPDATE SET chassis = excluded.chassis`,

  `SELECT 'No enabled operator is left. Run "portcullis reset-admin-password".' AS note
   WHERE NOT EXISTS (
     SELECT FROM role_assignments JOIN users u ON u.id = user_id JOIN projects p ON p.id = project_id
     WHERE role = 'admin' AND u.enabled AND p.enabled)`,
];

/**
 * Who may do what in the database that is about to be replaced, whatever its schema's age.
 * Undefined if it holds no installation, or another one.
 */
export async function readLatestAccess(
  client: pg.ClientBase,
  installation: string,
): Promise<Latest | undefined> {
  const present = new Set((await listTables(client)).map(({ name }) => name));
  const latest = new Map(TABLES.map((table) => [table, '[]']));
  for (const table of TABLES.filter((name) => present.has(name))) {
    const { rows } = await client
      .query<{ json: string }>(
        `SELECT coalesce(json_agg(t), '[]')::text AS json FROM ${quote(table)} t`,
      )
      .catch((cause: Error) => {
        const advice = 'Pass "--bring-back all" to restore access as the backup has it.';
        throw new Error(
          `Cannot read ${table} to see what was revoked: ${cause.message}. ${advice}`,
          { cause },
        );
      });
    latest.set(table, rows[0]?.json ?? '[]');
  }
  const ids: { id: string }[] = JSON.parse(latest.get('installation') ?? '[]');
  return ids.some(({ id }) => id === installation) ? latest : undefined;
}

/** Takes from the restored rows all access that the replaced database no longer gave, and tells of it. */
export async function keepRevoked(
  client: pg.ClientBase,
  latest: Latest,
  options: { bringBackShares: boolean },
): Promise<string[]> {
  const ofShares = await keepSharesRevoked(client, latest, options);
  return [...ofShares, ...(await runSteps(client, latest, STEPS))];
}

ALTER TABLE oidc_identities
  ADD COLUMN refresh_token text,
  ADD COLUMN next_check_at timestamptz(3),
  ADD COLUMN groups_seen_at timestamptz(3) NOT NULL DEFAULT now(),
  ADD COLUMN mapped_roles text[] NOT NULL DEFAULT '{}',
  ADD COLUMN refused boolean NOT NULL DEFAULT false;
CREATE INDEX ON oidc_identities (next_check_at);

UPDATE oidc_identities SET groups_seen_at = coalesce(last_sign_in_at, created_at)
FROM users WHERE id = user_id;

-- These lay dormant, and a new role would have woken them.
DELETE FROM browser_sessions s WHERE NOT EXISTS (
  SELECT FROM role_assignments a JOIN projects p ON p.id = a.project_id
  WHERE a.user_id = s.user_id AND p.enabled);

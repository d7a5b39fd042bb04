CREATE TYPE role_name AS ENUM ('admin', 'member', 'reader');

CREATE TABLE users (
  id text PRIMARY KEY,
  name text NOT NULL UNIQUE,
  description text NOT NULL DEFAULT '',
  email text NOT NULL DEFAULT '',
  enabled boolean NOT NULL DEFAULT true,
  password_hash text,
  sign_in_epoch integer NOT NULL DEFAULT 0,
  default_project_id text REFERENCES projects ON DELETE SET NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  last_sign_in_at timestamptz(3)
);

CREATE TABLE role_assignments (
  user_id text NOT NULL REFERENCES users ON DELETE CASCADE,
  project_id text NOT NULL REFERENCES projects ON DELETE CASCADE,
  role role_name NOT NULL,
  from_oidc boolean NOT NULL DEFAULT false,
  PRIMARY KEY (user_id, project_id, role)
);
CREATE INDEX ON role_assignments (project_id);

CREATE TABLE application_credentials (
  id text PRIMARY KEY,
  user_id text NOT NULL REFERENCES users ON DELETE CASCADE,
  project_id text NOT NULL REFERENCES projects ON DELETE CASCADE,
  name text NOT NULL,
  description text NOT NULL DEFAULT '',
  secret_hash text NOT NULL,
  role role_name NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  expires_at timestamptz(3),
  last_used_at timestamptz(3),
  UNIQUE (user_id, name)
);
CREATE INDEX ON application_credentials (project_id);

-- credential_id must cascade: a null would free the token from its credential's ceiling.
CREATE TABLE tokens (
  hash text PRIMARY KEY,
  user_id text NOT NULL REFERENCES users ON DELETE CASCADE,
  sign_in_epoch integer NOT NULL,
  project_id text REFERENCES projects ON DELETE CASCADE,
  credential_id text REFERENCES application_credentials ON DELETE CASCADE,
  parent_hash text REFERENCES tokens ON DELETE CASCADE,
  methods text[] NOT NULL,
  issued_at timestamptz(3) NOT NULL DEFAULT now(),
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON tokens (user_id);
CREATE INDEX ON tokens (project_id);
CREATE INDEX ON tokens (credential_id);
CREATE INDEX ON tokens (parent_hash);
CREATE INDEX ON tokens (expires_at);

CREATE TABLE browser_sessions (
  id text PRIMARY KEY,
  secret_hash text NOT NULL UNIQUE,
  user_id text NOT NULL REFERENCES users ON DELETE CASCADE,
  sign_in_epoch integer NOT NULL,
  project_id text REFERENCES projects ON DELETE SET NULL,
  method text NOT NULL,
  address text NOT NULL,
  user_agent text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON browser_sessions (user_id);
CREATE INDEX ON browser_sessions (expires_at);

CREATE TABLE oidc_identities (
  issuer text NOT NULL,
  subject text NOT NULL,
  user_id text NOT NULL UNIQUE REFERENCES users ON DELETE CASCADE,
  PRIMARY KEY (issuer, subject)
);

CREATE TABLE failed_sign_ins (
  key text PRIMARY KEY,
  times timestamptz(3)[] NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON failed_sign_ins (expires_at);

CREATE TABLE cookie_key (
  id integer PRIMARY KEY CHECK (id = 1),
  secret text NOT NULL
);

CREATE TABLE hosts (
  id text PRIMARY KEY,
  name text NOT NULL UNIQUE,
  description text NOT NULL DEFAULT '',
  token_digest text UNIQUE,
  token_issued_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE bridge_mappings (
  host_id text NOT NULL REFERENCES hosts ON DELETE CASCADE,
  network_id text NOT NULL REFERENCES networks ON DELETE CASCADE,
  bridge text NOT NULL,
  PRIMARY KEY (host_id, network_id),
  UNIQUE (host_id, bridge)
);
CREATE INDEX ON bridge_mappings (network_id);

CREATE TABLE port_securities (
  id text PRIMARY KEY,
  host_id text NOT NULL REFERENCES hosts,
  name text NOT NULL,
  manifest jsonb NOT NULL,
  bridge text NOT NULL,
  mac_address text NOT NULL,
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (host_id, name)
);

CREATE TABLE agent_reports (
  host_id text PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
  session text,
  is_current boolean NOT NULL DEFAULT false,
  seen_at timestamptz(3),
  generation bigint NOT NULL DEFAULT -1,
  refusal text,
  digest text NOT NULL DEFAULT '',
  report jsonb,
  packets jsonb
);

CREATE TABLE agent_questions (
  id text PRIMARY KEY,
  host_id text NOT NULL REFERENCES hosts ON DELETE CASCADE,
  asked_at timestamptz(3) NOT NULL DEFAULT now(),
  question jsonb NOT NULL,
  answer jsonb
);

ALTER TABLE interfaces ADD COLUMN host_name text NOT NULL DEFAULT '';
CREATE INDEX ON interfaces (host_name);

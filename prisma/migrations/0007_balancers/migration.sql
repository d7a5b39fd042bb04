CREATE TYPE backend_port_mode AS ENUM ('range', 'exact', 'fixed', 'unrestricted');
CREATE TYPE target_type AS ENUM ('instance', 'ip');

CREATE TABLE clusters (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL,
  description text NOT NULL DEFAULT '',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  network_id text NOT NULL REFERENCES networks,
  enable_backend_security_group boolean NOT NULL,
  backend_security_groups text[] NOT NULL,
  enable_manage_backend_security_group_rules boolean NOT NULL,
  backend_port_mode backend_port_mode NOT NULL,
  backend_traffic_port_ranges text NOT NULL,
  default_target_type target_type NOT NULL,
  node_group_ids text[] NOT NULL DEFAULT '{}',
  UNIQUE (project_id, name)
);
CREATE INDEX ON clusters (network_id);

CREATE TABLE cluster_nodes (
  cluster_id text NOT NULL REFERENCES clusters ON DELETE CASCADE,
  interface_id text NOT NULL REFERENCES interfaces ON DELETE CASCADE,
  PRIMARY KEY (cluster_id, interface_id)
);
CREATE INDEX ON cluster_nodes (interface_id);

CREATE TABLE cluster_manifests (
  cluster_id text NOT NULL REFERENCES clusters ON DELETE CASCADE,
  key text NOT NULL,
  stack text,
  services text[] NOT NULL,
  content text NOT NULL,
  form text,
  PRIMARY KEY (cluster_id, key)
);
CREATE INDEX ON cluster_manifests (cluster_id, stack);
-- Without fastupdate, a look-up never reads through a list of pending entries.
CREATE INDEX ON cluster_manifests USING gin (services) WITH (fastupdate = off);

CREATE TABLE balancers (
  id text PRIMARY KEY,
  cluster_id text NOT NULL REFERENCES clusters,
  stack text NOT NULL,
  name text NOT NULL,
  interface_id text NOT NULL UNIQUE REFERENCES interfaces,
  plan text NOT NULL,
  UNIQUE (cluster_id, stack)
);

CREATE TABLE backend_needs (
  id text PRIMARY KEY,
  cluster_id text NOT NULL REFERENCES clusters ON DELETE CASCADE,
  stack text NOT NULL,
  service text NOT NULL,
  purpose text NOT NULL,
  source text NOT NULL,
  target text NOT NULL,
  protocol text NOT NULL,
  family integer NOT NULL,
  port integer CHECK (port BETWEEN 1 AND 65535)
);
CREATE INDEX ON backend_needs (cluster_id, stack);
CREATE INDEX ON backend_needs (source);

ALTER TABLE securitygroups ADD COLUMN managed_by text;
ALTER TABLE securitygrouprules ADD COLUMN managed_by text;
ALTER TABLE security_groups_port_groups ADD COLUMN managed_by text;
ALTER TABLE interfaces ADD COLUMN managed_by text;
CREATE INDEX ON securitygroups (managed_by);
CREATE INDEX ON security_groups_port_groups (managed_by);

ALTER TABLE interfaces
  ADD COLUMN enforcement_mode text NOT NULL DEFAULT 'enforce',
  ADD COLUMN watch_slot integer NOT NULL DEFAULT 0;

-- No table of traffic has a foreign key, so recording never waits for a write, nor a deletion for its records.
CREATE TABLE conversations (
  id uuid PRIMARY KEY,
  project_id text NOT NULL,
  interface_id text NOT NULL,
  shape text NOT NULL,
  direction text NOT NULL,
  protocol integer,
  remote inet NOT NULL,
  place integer,
  first_place integer NOT NULL,
  last_place integer NOT NULL,
  verdict text NOT NULL,
  is_answered boolean NOT NULL,
  connections double precision NOT NULL,
  first_seen timestamptz(3) NOT NULL,
  last_seen timestamptz(3) NOT NULL,
  rule_ids text[] NOT NULL
);
CREATE INDEX conversations_interface_id_protocol_place_idx ON conversations (interface_id, protocol, place);
CREATE INDEX conversations_project_id_last_seen_idx ON conversations (project_id, last_seen);
CREATE INDEX conversations_last_seen_idx ON conversations (last_seen);

CREATE TABLE traffic_minutes (
  conversation_id uuid NOT NULL,
  start timestamptz(3) NOT NULL,
  connections double precision NOT NULL,
  PRIMARY KEY (conversation_id, start)
);
CREATE INDEX traffic_minutes_start_idx ON traffic_minutes (start);

CREATE TABLE traffic_hours (
  conversation_id uuid NOT NULL,
  start timestamptz(3) NOT NULL,
  connections double precision NOT NULL,
  PRIMARY KEY (conversation_id, start)
);
CREATE INDEX traffic_hours_start_idx ON traffic_hours (start);

CREATE TABLE traffic_drift (
  conversation_id uuid PRIMARY KEY,
  project_id text NOT NULL,
  seen_at timestamptz(3) NOT NULL
);
CREATE INDEX traffic_drift_project_id_seen_at_idx ON traffic_drift (project_id, seen_at);

CREATE TABLE traffic_losses (
  interface_id text NOT NULL,
  start timestamptz(3) NOT NULL,
  first_at timestamptz(3) NOT NULL,
  last_at timestamptz(3) NOT NULL,
  count double precision NOT NULL,
  is_counted boolean NOT NULL,
  PRIMARY KEY (interface_id, start)
);

CREATE TABLE watch_runs (
  id text PRIMARY KEY,
  sequence integer NOT NULL,
  heard_until timestamptz(3) NOT NULL,
  digest text NOT NULL
);

CREATE TABLE watch_periods (
  id uuid PRIMARY KEY,
  interface_id text NOT NULL,
  run_id text NOT NULL,
  sees text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  ended_at timestamptz(3)
);
CREATE INDEX watch_periods_interface_id_idx ON watch_periods (interface_id);
CREATE INDEX watch_periods_run_id_idx ON watch_periods (run_id);

CREATE TABLE rule_use (
  rule_id text NOT NULL,
  project_id text NOT NULL,
  connections double precision NOT NULL,
  alone double precision NOT NULL,
  last_used timestamptz(3) NOT NULL,
  PRIMARY KEY (rule_id, project_id)
);

CREATE TABLE port_use (
  port_group_id text NOT NULL,
  first_port integer NOT NULL,
  last_port integer NOT NULL,
  last_used timestamptz(3) NOT NULL,
  PRIMARY KEY (port_group_id, first_port, last_port)
);

CREATE TABLE traffic_logs (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects ON DELETE CASCADE,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  resource_type text NOT NULL,
  resource_id text REFERENCES securitygroups ON DELETE CASCADE,
  target_id text REFERENCES interfaces ON DELETE CASCADE,
  event text NOT NULL,
  enabled boolean NOT NULL
);
CREATE INDEX traffic_logs_resource_id_idx ON traffic_logs (resource_id);
CREATE INDEX traffic_logs_target_id_idx ON traffic_logs (target_id);

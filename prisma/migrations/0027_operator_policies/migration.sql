CREATE TYPE operator_action AS ENUM ('allow', 'deny', 'pass');

CREATE TABLE operator_policies (
  id              text PRIMARY KEY,
  name            text NOT NULL UNIQUE,
  description     text NOT NULL,
  priority        integer NOT NULL,
  project_id      text REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  security_group  text,
  revision_number integer NOT NULL DEFAULT 1,
  created_at      timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at      timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE operator_rules (
  id                      text PRIMARY KEY,
  policy_id               text NOT NULL REFERENCES operator_policies ON DELETE CASCADE ON UPDATE CASCADE,
  position                integer NOT NULL,
  action                  operator_action NOT NULL,
  direction               direction NOT NULL,
  ethertype               ethertype NOT NULL,
  protocol                text,
  port_range_min          integer,
  port_range_max          integer,
  port_group_id           text REFERENCES security_groups_port_groups ON DELETE RESTRICT ON UPDATE CASCADE,
  remote_ip_prefix        text,
  remote_group_id         text REFERENCES securitygroups ON DELETE RESTRICT ON UPDATE CASCADE,
  remote_address_group_id text REFERENCES address_groups ON DELETE RESTRICT ON UPDATE CASCADE,
  description             text NOT NULL,
  expires_at              timestamptz(3),
  created_at              timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON operator_rules (policy_id);
CREATE INDEX ON operator_rules (port_group_id);
CREATE INDEX ON operator_rules (remote_group_id);
CREATE INDEX ON operator_rules (remote_address_group_id);

ALTER TABLE interfaces
  ADD COLUMN quarantined_at timestamptz(3),
  ADD COLUMN quarantine_reason text NOT NULL DEFAULT '',
  ADD COLUMN quarantine_allow text[] NOT NULL DEFAULT '{}';

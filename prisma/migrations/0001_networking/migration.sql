CREATE TABLE installation (
  id text PRIMARY KEY,
  generation bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX installation_is_one_row ON installation ((true));
INSERT INTO installation (id) VALUES (gen_random_uuid());

CREATE TABLE epochs (
  number integer PRIMARY KEY,
  token text NOT NULL,
  first_generation bigint NOT NULL
);

CREATE TABLE outbox (
  generation bigint PRIMARY KEY,
  subjects text[] NOT NULL
);

CREATE TABLE projects (
  id text PRIMARY KEY,
  name text NOT NULL UNIQUE,
  description text NOT NULL DEFAULT '',
  enabled boolean NOT NULL DEFAULT true,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE quotas (
  project_id text NOT NULL REFERENCES projects ON DELETE CASCADE,
  resource text NOT NULL,
  "limit" integer NOT NULL CHECK ("limit" >= -1),
  PRIMARY KEY (project_id, resource)
);

CREATE TABLE securitygroups (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  stateful boolean NOT NULL DEFAULT true
);
CREATE INDEX ON securitygroups (project_id, name);
CREATE UNIQUE INDEX one_default_group_per_project ON securitygroups (project_id)
  WHERE name = 'default';

CREATE TABLE security_groups_port_groups (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON security_groups_port_groups (project_id, name);

CREATE TABLE security_groups_port_ranges (
  port_group_id text NOT NULL REFERENCES security_groups_port_groups ON DELETE CASCADE,
  port_range_min integer NOT NULL,
  port_range_max integer NOT NULL,
  PRIMARY KEY (port_group_id, port_range_min, port_range_max),
  CHECK (1 <= port_range_min AND port_range_min <= port_range_max AND port_range_max <= 65535)
);

CREATE TABLE address_groups (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  addresses text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX ON address_groups (project_id, name);

CREATE TYPE direction AS ENUM ('ingress', 'egress');
CREATE TYPE ethertype AS ENUM ('IPv4', 'IPv6');

-- No reference below is ever set to null on delete: a null would widen the rule.
CREATE TABLE securitygrouprules (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  security_group_id text NOT NULL REFERENCES securitygroups ON DELETE CASCADE,
  direction direction NOT NULL,
  ethertype ethertype NOT NULL,
  protocol text,
  port_range_min integer,
  port_range_max integer,
  port_group_id text REFERENCES security_groups_port_groups,
  remote_ip_prefix text,
  remote_group_id text REFERENCES securitygroups,
  remote_address_group_id text REFERENCES address_groups,
  fingerprint text NOT NULL,
  UNIQUE (security_group_id, fingerprint),
  CHECK (port_group_id IS NULL OR num_nonnulls(port_range_min, port_range_max) = 0),
  CHECK (protocol IS NOT NULL OR num_nonnulls(port_group_id, port_range_min, port_range_max) = 0),
  CHECK (num_nonnulls(remote_ip_prefix, remote_group_id, remote_address_group_id) <= 1)
);
CREATE INDEX ON securitygrouprules (project_id);
CREATE INDEX ON securitygrouprules (port_group_id);
CREATE INDEX ON securitygrouprules (remote_group_id);
CREATE INDEX ON securitygrouprules (remote_address_group_id);

CREATE TABLE security_groups_port_group_rbacs (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  target_project text NOT NULL,
  action text NOT NULL CHECK (action = 'access_as_shared'),
  speaks_tenant boolean NOT NULL DEFAULT false,
  object_id text NOT NULL REFERENCES security_groups_port_groups ON DELETE CASCADE,
  UNIQUE (object_id, target_project, action)
);

CREATE TABLE security_group_rbacs (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  target_project text NOT NULL,
  action text NOT NULL CHECK (action = 'access_as_shared'),
  speaks_tenant boolean NOT NULL DEFAULT false,
  object_id text NOT NULL REFERENCES securitygroups ON DELETE CASCADE,
  UNIQUE (object_id, target_project, action)
);

CREATE TABLE address_group_rbacs (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  target_project text NOT NULL,
  action text NOT NULL CHECK (action = 'access_as_shared'),
  speaks_tenant boolean NOT NULL DEFAULT false,
  object_id text NOT NULL REFERENCES address_groups ON DELETE CASCADE,
  UNIQUE (object_id, target_project, action)
);

CREATE VIEW rbac_policies AS
  SELECT id, project_id, target_project, action, speaks_tenant, object_id,
    'port_group' AS object_type
  FROM security_groups_port_group_rbacs
  UNION ALL
  SELECT id, project_id, target_project, action, speaks_tenant, object_id,
    'security_group' AS object_type
  FROM security_group_rbacs
  UNION ALL
  SELECT id, project_id, target_project, action, speaks_tenant, object_id,
    'address_group' AS object_type
  FROM address_group_rbacs;

CREATE TABLE networks (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  admin_state_up boolean NOT NULL DEFAULT true,
  port_security_enabled boolean NOT NULL DEFAULT true,
  mtu integer NOT NULL
);
CREATE INDEX ON networks (project_id, name);

CREATE TABLE subnets (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  network_id text NOT NULL REFERENCES networks ON DELETE CASCADE,
  ip_version integer NOT NULL CHECK (ip_version IN (4, 6)),
  cidr text NOT NULL,
  gateway_ip text,
  enable_dhcp boolean NOT NULL,
  allocation_pools jsonb NOT NULL,
  dns_nameservers text[] NOT NULL DEFAULT '{}',
  host_routes jsonb NOT NULL
);
CREATE INDEX ON subnets (project_id, name);
CREATE INDEX ON subnets (network_id);

CREATE TABLE interfaces (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  name text NOT NULL DEFAULT '',
  description text NOT NULL DEFAULT '',
  tags text[] NOT NULL DEFAULT '{}',
  revision_number integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  network_id text NOT NULL REFERENCES networks,
  mac_address text NOT NULL,
  admin_state_up boolean NOT NULL DEFAULT true,
  port_security_enabled boolean NOT NULL,
  device_id text NOT NULL DEFAULT '',
  device_owner text NOT NULL DEFAULT '',
  UNIQUE (network_id, mac_address)
);
CREATE INDEX ON interfaces (project_id, name);

CREATE TABLE fixed_ips (
  subnet_id text NOT NULL REFERENCES subnets,
  ip_address text NOT NULL,
  interface_id text NOT NULL REFERENCES interfaces ON DELETE CASCADE,
  position integer NOT NULL,
  PRIMARY KEY (subnet_id, ip_address)
);
CREATE INDEX ON fixed_ips (interface_id);

CREATE TABLE address_pairs (
  interface_id text NOT NULL REFERENCES interfaces ON DELETE CASCADE,
  mac_address text NOT NULL,
  ip_address text NOT NULL,
  position integer NOT NULL,
  PRIMARY KEY (interface_id, mac_address, ip_address)
);

CREATE TABLE memberships (
  interface_id text NOT NULL REFERENCES interfaces ON DELETE CASCADE,
  security_group_id text NOT NULL REFERENCES securitygroups,
  PRIMARY KEY (interface_id, security_group_id)
);
CREATE INDEX ON memberships (security_group_id);

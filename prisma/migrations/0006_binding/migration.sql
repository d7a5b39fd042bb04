ALTER TABLE networks
  ADD network_type text NOT NULL DEFAULT 'geneve'
    CHECK (network_type IN ('geneve', 'vxlan', 'vlan', 'flat')),
  ADD physical_network text NOT NULL DEFAULT '',
  ADD segmentation_id integer,
  ADD vlan_transparent boolean NOT NULL DEFAULT false,
  ADD UNIQUE (network_type, physical_network, segmentation_id);

CREATE TABLE network_rbacs (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  target_project text NOT NULL,
  action text NOT NULL CHECK (action = 'access_as_shared'),
  speaks_tenant boolean NOT NULL DEFAULT false,
  object_id text NOT NULL REFERENCES networks ON DELETE CASCADE,
  UNIQUE (object_id, target_project, action)
);

CREATE OR REPLACE VIEW rbac_policies AS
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
  FROM address_group_rbacs
  UNION ALL
  SELECT id, project_id, target_project, action, speaks_tenant, object_id,
    'network' AS object_type
  FROM network_rbacs;

ALTER TABLE interfaces
  ADD vnic_type text NOT NULL DEFAULT 'normal',
  ADD binding_profile jsonb NOT NULL DEFAULT '{}';

CREATE TABLE rack_switches (
  host_id text PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
  budget integer NOT NULL,
  vlan_min integer NOT NULL,
  vlan_max integer NOT NULL
);

CREATE TABLE host_wirings (
  host_name text PRIMARY KEY,
  sriov_physnets text[] NOT NULL DEFAULT '{}',
  vepa boolean NOT NULL,
  switch_id text REFERENCES rack_switches,
  switch_physnet text
);

CREATE TABLE dynamic_segments (
  id text PRIMARY KEY,
  network_id text NOT NULL REFERENCES networks ON DELETE CASCADE,
  physical_network text NOT NULL,
  segmentation_id integer NOT NULL,
  UNIQUE (network_id, physical_network),
  UNIQUE (physical_network, segmentation_id)
);

CREATE TABLE bindings (
  interface_id text PRIMARY KEY REFERENCES interfaces ON DELETE CASCADE,
  vif_type text NOT NULL,
  vif_details jsonb NOT NULL,
  levels jsonb NOT NULL,
  trace jsonb NOT NULL,
  on_ovn boolean NOT NULL,
  agent_id text REFERENCES hosts,
  switch_id text REFERENCES rack_switches,
  segment_id text REFERENCES dynamic_segments,
  entries integer NOT NULL DEFAULT 0,
  depends_on_rules boolean NOT NULL DEFAULT false
);
CREATE INDEX ON bindings (agent_id);
CREATE INDEX ON bindings (switch_id);
CREATE INDEX ON bindings (segment_id);
CREATE INDEX ON bindings (depends_on_rules);

-- Interfaces that already name a host stay where they are enforced.
INSERT INTO bindings (interface_id, vif_type, vif_details, levels, trace, on_ovn, agent_id)
SELECT i.id, 'ovs', '{"port_filter": true, "connectivity": "l2"}',
  jsonb_build_array(jsonb_build_object(
    'driver', CASE WHEN h.id IS NULL THEN 'ovn' ELSE 'openvswitch' END,
    'segment', '{"type": "geneve", "physnet": null, "id": null}'::jsonb
  )),
  '[]', h.id IS NULL, h.id
FROM interfaces i LEFT JOIN hosts h ON h.name = i.host_name
WHERE i.host_name <> '';

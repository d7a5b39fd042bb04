ALTER TABLE bindings ADD COLUMN backend text;

UPDATE bindings SET backend = CASE
  WHEN on_ovn THEN 'ovn'
  WHEN agent_id IS NULL OR vif_type = 'binding_failed' THEN NULL
  WHEN agent_id = switch_id THEN 'rack-switch'
  ELSE 'bridge'
END;

ALTER TABLE bindings DROP COLUMN on_ovn;

-- It starts empty: a project is counted whole at its first write.
CREATE TABLE switch_loads (
  project_id text NOT NULL REFERENCES projects ON DELETE CASCADE,
  security_group_id text NOT NULL,
  meter text NOT NULL,
  place text NOT NULL,
  amount double precision NOT NULL,
  PRIMARY KEY (project_id, meter, place, security_group_id)
);

CREATE INDEX switch_loads_security_group_id_idx ON switch_loads (security_group_id);

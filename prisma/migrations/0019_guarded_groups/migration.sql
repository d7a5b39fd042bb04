CREATE TABLE guarded_groups (
  guardrail_id      text NOT NULL REFERENCES guardrails ON DELETE CASCADE ON UPDATE CASCADE,
  security_group_id text NOT NULL REFERENCES securitygroups ON DELETE CASCADE ON UPDATE CASCADE,
  PRIMARY KEY (guardrail_id, security_group_id)
);
CREATE INDEX ON guarded_groups (security_group_id);

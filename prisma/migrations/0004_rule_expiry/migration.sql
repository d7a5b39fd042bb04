ALTER TABLE securitygrouprules ADD COLUMN expires_at timestamptz(3);
CREATE INDEX ON securitygrouprules (expires_at);

ALTER TABLE memberships
  ADD COLUMN joined_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  ADD COLUMN addressed_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- Neither can have happened after the interface's last change.
UPDATE memberships SET joined_at = updated_at, addressed_at = updated_at
FROM interfaces WHERE interfaces.id = interface_id;

ALTER TABLE conversations ADD COLUMN listed_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;
UPDATE conversations SET listed_at = first_seen;
CREATE INDEX conversations_listed_at_idx ON conversations (listed_at);

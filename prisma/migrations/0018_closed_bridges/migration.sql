ALTER TABLE bridge_mappings ADD COLUMN is_closed boolean NOT NULL DEFAULT true;

-- An adoption made these, and the bridge's other guests are still their owner's.
UPDATE bridge_mappings SET is_closed = false
WHERE network_id IN (
  SELECT id FROM networks WHERE description = 'Stands for a bridge that Portcullis did not make'
);

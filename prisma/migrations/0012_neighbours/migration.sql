ALTER TABLE installation ADD COLUMN neighbours text[] NOT NULL DEFAULT '{}';

ALTER TABLE adoptions ADD COLUMN is_withdrawn boolean NOT NULL DEFAULT false;

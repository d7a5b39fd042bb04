CREATE TABLE activity (
  id text PRIMARY KEY,
  sequence bigserial NOT NULL UNIQUE,
  at timestamptz(3) NOT NULL DEFAULT now(),
  user_id text NOT NULL,
  user_name text NOT NULL,
  project_ids text[] NOT NULL,
  affected_ids text[] NOT NULL,
  impact jsonb NOT NULL,
  undoes text UNIQUE
);
CREATE INDEX ON activity USING gin (project_ids);

CREATE TABLE activity_changes (
  activity_id text NOT NULL REFERENCES activity (id) ON DELETE CASCADE,
  position integer NOT NULL,
  kind text NOT NULL,
  object_id text NOT NULL,
  subject_id text NOT NULL,
  project_id text,
  borrower_ids text[] NOT NULL,
  before jsonb,
  after jsonb,
  names jsonb NOT NULL,
  words text NOT NULL,
  shared_words text NOT NULL,
  PRIMARY KEY (activity_id, position)
);
CREATE INDEX ON activity_changes (object_id);
CREATE INDEX ON activity_changes (subject_id);

CREATE TABLE combinations (
  id text PRIMARY KEY,
  project_id text NOT NULL,
  group_ids text[] NOT NULL,
  interface_count integer NOT NULL CHECK (interface_count >= 0)
);
CREATE INDEX ON combinations USING gin (group_ids);

ALTER TABLE interfaces ADD COLUMN combination text NOT NULL DEFAULT '';
CREATE INDEX ON interfaces (combination, name, id);

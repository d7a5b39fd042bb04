CREATE TABLE origins (
  object_id  text PRIMARY KEY,
  project_id text NOT NULL,
  source_id  text,
  set_name   text
);
CREATE INDEX ON origins (project_id);

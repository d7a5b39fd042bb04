CREATE TABLE instances (
  interface_id text PRIMARY KEY REFERENCES interfaces ON DELETE CASCADE,
  instance_id text,
  hostname text,
  availability_zone text,
  ssh_keys text[] NOT NULL DEFAULT '{}',
  user_data bytea,
  revision_number integer NOT NULL
);

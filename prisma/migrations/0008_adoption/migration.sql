CREATE TABLE adoptions (
  -- Checked at the commit, so that a delete first meets the refusal that explains itself.
  interface_id text PRIMARY KEY REFERENCES interfaces DEFERRABLE INITIALLY DEFERRED,
  host_name text NOT NULL,
  port_id text NOT NULL,
  port_name text NOT NULL,
  switch_id text NOT NULL,
  switch_name text NOT NULL,
  claims text[] NOT NULL,
  former_port_security text[] NOT NULL,
  UNIQUE (host_name, port_id)
);

CREATE TABLE known_chassis (
  name text PRIMARY KEY,
  hostname text NOT NULL,
  left_in_sight boolean NOT NULL
);

CREATE TABLE last_bindings (
  port text PRIMARY KEY,
  chassis text NOT NULL
);

CREATE TYPE guardrail_mode AS ENUM ('never', 'only');
CREATE TYPE guardrail_action AS ENUM ('warn', 'refuse');

CREATE TABLE guardrails (
  id              text PRIMARY KEY,
  name            text NOT NULL UNIQUE,
  description     text NOT NULL,
  project_id      text REFERENCES projects ON DELETE CASCADE ON UPDATE CASCADE,
  security_group  text,
  direction       direction NOT NULL,
  remote          text[] NOT NULL,
  mode            guardrail_mode NOT NULL,
  services        text[] NOT NULL,
  action          guardrail_action NOT NULL,
  revision_number integer NOT NULL DEFAULT 1
);

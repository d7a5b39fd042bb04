-- Changes whenever the data may have been put back to an older state: PostgreSQL was started anew,
-- another server took its place, or the tables were emptied and loaded again.
CREATE FUNCTION current_incarnation() RETURNS text LANGUAGE sql STABLE AS $$
  SELECT extract(epoch FROM pg_postmaster_start_time())::text || '/'
    || pg_relation_filenode('epochs')::text
$$;

ALTER TABLE epochs ADD COLUMN incarnation text;
ALTER TABLE epochs ALTER COLUMN incarnation SET DEFAULT current_incarnation();
ALTER TABLE agent_reports ADD COLUMN incarnation text;

-- The first write of an incarnation ends the term, so that it cannot pass for a write that was lost.
-- No server could do that in time: it hears of a restore only after others may have written.
CREATE FUNCTION end_earlier_term() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  newest record;
BEGIN
  SELECT number, incarnation INTO newest FROM epochs ORDER BY number DESC LIMIT 1;
  IF FOUND AND newest.incarnation IS DISTINCT FROM current_incarnation() THEN
    INSERT INTO epochs (number, token, first_generation)
    VALUES (newest.number + 1, gen_random_uuid(), OLD.generation);
  END IF;
  RETURN NEW;
END
$$;

CREATE TRIGGER end_earlier_term BEFORE UPDATE OF generation ON installation
FOR EACH ROW EXECUTE FUNCTION end_earlier_term();

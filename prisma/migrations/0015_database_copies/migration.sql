-- A database made from a template keeps its files' numbers. Their path names the database too.
CREATE OR REPLACE FUNCTION current_incarnation() RETURNS text LANGUAGE sql STABLE AS $$
  SELECT extract(epoch FROM pg_postmaster_start_time())::text || '/'
    || pg_relation_filepath('epochs')
$$;

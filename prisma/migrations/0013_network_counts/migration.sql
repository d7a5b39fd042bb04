-- Lets a list of networks count their interfaces without reading them.
CREATE INDEX interfaces_network_id_project_id_idx ON interfaces (network_id, project_id);

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.backend_port_mode AS ENUM (
    'range',
    'exact',
    'fixed',
    'unrestricted'
);
CREATE TYPE public.direction AS ENUM (
    'ingress',
    'egress'
);
CREATE TYPE public.ethertype AS ENUM (
    'IPv4',
    'IPv6'
);
CREATE TYPE public.guardrail_action AS ENUM (
    'warn',
    'refuse'
);
CREATE TYPE public.guardrail_mode AS ENUM (
    'never',
    'only'
);
CREATE TYPE public.role_name AS ENUM (
    'admin',
    'member',
    'reader'
);
CREATE TYPE public.target_type AS ENUM (
    'instance',
    'ip'
);
CREATE FUNCTION public.current_incarnation() RETURNS text
    LANGUAGE sql STABLE
    AS $$
  SELECT extract(epoch FROM pg_postmaster_start_time())::text || '/'
    || pg_relation_filepath('epochs')
$$;
CREATE FUNCTION public.end_earlier_term() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.activity (
    id text NOT NULL,
    sequence bigint NOT NULL,
    at timestamp(3) with time zone DEFAULT now() NOT NULL,
    user_id text NOT NULL,
    user_name text NOT NULL,
    project_ids text[] NOT NULL,
    affected_ids text[] NOT NULL,
    impact jsonb NOT NULL,
    undoes text
);
CREATE TABLE public.activity_changes (
    activity_id text NOT NULL,
    "position" integer NOT NULL,
    kind text NOT NULL,
    object_id text NOT NULL,
    subject_id text NOT NULL,
    project_id text,
    borrower_ids text[] NOT NULL,
    before jsonb,
    after jsonb,
    names jsonb NOT NULL,
    words text NOT NULL,
    shared_words text NOT NULL
);
CREATE SEQUENCE public.activity_sequence_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.activity_sequence_seq OWNED BY public.activity.sequence;
CREATE TABLE public.address_group_rbacs (
    id text NOT NULL,
    project_id text NOT NULL,
    target_project text NOT NULL,
    action text NOT NULL,
    speaks_tenant boolean DEFAULT false NOT NULL,
    object_id text NOT NULL,
    CONSTRAINT address_group_rbacs_action_check CHECK ((action = 'access_as_shared'::text))
);
CREATE TABLE public.address_groups (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    addresses text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.address_pairs (
    interface_id text NOT NULL,
    mac_address text NOT NULL,
    ip_address text NOT NULL,
    "position" integer NOT NULL
);
CREATE TABLE public.adoptions (
    interface_id text NOT NULL,
    host_name text NOT NULL,
    port_id text NOT NULL,
    port_name text NOT NULL,
    switch_id text NOT NULL,
    switch_name text NOT NULL,
    claims text[] NOT NULL,
    former_port_security text[] NOT NULL
);
CREATE TABLE public.agent_questions (
    id text NOT NULL,
    host_id text NOT NULL,
    asked_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    question jsonb NOT NULL,
    answer jsonb
);
CREATE TABLE public.agent_reports (
    host_id text NOT NULL,
    session text,
    is_current boolean DEFAULT false NOT NULL,
    seen_at timestamp(3) with time zone,
    generation bigint DEFAULT '-1'::integer NOT NULL,
    refusal text,
    digest text DEFAULT ''::text NOT NULL,
    report jsonb,
    packets jsonb,
    incarnation text
);
CREATE TABLE public.application_credentials (
    id text NOT NULL,
    user_id text NOT NULL,
    project_id text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    secret_hash text NOT NULL,
    role public.role_name NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    expires_at timestamp(3) with time zone,
    last_used_at timestamp(3) with time zone
);
CREATE TABLE public.backend_needs (
    id text NOT NULL,
    cluster_id text NOT NULL,
    stack text NOT NULL,
    service text NOT NULL,
    purpose text NOT NULL,
    source text NOT NULL,
    target text NOT NULL,
    protocol text NOT NULL,
    family integer NOT NULL,
    port integer,
    CONSTRAINT backend_needs_port_check CHECK (((port >= 1) AND (port <= 65535)))
);
CREATE TABLE public.balancers (
    id text NOT NULL,
    cluster_id text NOT NULL,
    stack text NOT NULL,
    name text NOT NULL,
    interface_id text NOT NULL,
    plan text NOT NULL
);
CREATE TABLE public.bindings (
    interface_id text NOT NULL,
    vif_type text NOT NULL,
    vif_details jsonb NOT NULL,
    levels jsonb NOT NULL,
    trace jsonb NOT NULL,
    on_ovn boolean NOT NULL,
    agent_id text,
    switch_id text,
    segment_id text,
    entries integer DEFAULT 0 NOT NULL,
    depends_on_rules boolean DEFAULT false NOT NULL
);
CREATE TABLE public.bridge_mappings (
    host_id text NOT NULL,
    network_id text NOT NULL,
    bridge text NOT NULL
);
CREATE TABLE public.browser_sessions (
    id text NOT NULL,
    secret_hash text NOT NULL,
    user_id text NOT NULL,
    sign_in_epoch integer NOT NULL,
    project_id text,
    method text NOT NULL,
    address text NOT NULL,
    user_agent text NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    expires_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE public.cluster_manifests (
    cluster_id text NOT NULL,
    key text NOT NULL,
    stack text,
    services text[] NOT NULL,
    content text NOT NULL,
    form text
);
CREATE TABLE public.cluster_nodes (
    cluster_id text NOT NULL,
    interface_id text NOT NULL
);
CREATE TABLE public.clusters (
    id text NOT NULL,
    project_id text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    network_id text NOT NULL,
    enable_backend_security_group boolean NOT NULL,
    backend_security_groups text[] NOT NULL,
    enable_manage_backend_security_group_rules boolean NOT NULL,
    backend_port_mode public.backend_port_mode NOT NULL,
    backend_traffic_port_ranges text NOT NULL,
    default_target_type public.target_type NOT NULL,
    node_group_ids text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.combinations (
    id text NOT NULL,
    project_id text NOT NULL,
    group_ids text[] NOT NULL,
    interface_count integer NOT NULL,
    CONSTRAINT combinations_interface_count_check CHECK ((interface_count >= 0))
);
CREATE TABLE public.cookie_key (
    id integer NOT NULL,
    secret text NOT NULL,
    CONSTRAINT cookie_key_id_check CHECK ((id = 1))
);
CREATE TABLE public.dynamic_segments (
    id text NOT NULL,
    network_id text NOT NULL,
    physical_network text NOT NULL,
    segmentation_id integer NOT NULL
);
CREATE TABLE public.epochs (
    number integer NOT NULL,
    token text NOT NULL,
    first_generation bigint NOT NULL,
    incarnation text DEFAULT public.current_incarnation()
);
CREATE TABLE public.failed_sign_ins (
    key text NOT NULL,
    times timestamp(3) with time zone[] NOT NULL,
    expires_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE public.fixed_ips (
    subnet_id text NOT NULL,
    ip_address text NOT NULL,
    interface_id text NOT NULL,
    "position" integer NOT NULL
);
CREATE TABLE public.guardrails (
    id text NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    project_id text,
    security_group text,
    direction public.direction NOT NULL,
    remote text[] NOT NULL,
    mode public.guardrail_mode NOT NULL,
    services text[] NOT NULL,
    action public.guardrail_action NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL
);
CREATE TABLE public.host_wirings (
    host_name text NOT NULL,
    sriov_physnets text[] DEFAULT '{}'::text[] NOT NULL,
    vepa boolean NOT NULL,
    switch_id text,
    switch_physnet text
);
CREATE TABLE public.hosts (
    id text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    token_digest text,
    token_issued_at timestamp(3) with time zone,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.installation (
    id text NOT NULL,
    generation bigint DEFAULT 0 NOT NULL,
    neighbours text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.instances (
    interface_id text NOT NULL,
    instance_id text,
    hostname text,
    availability_zone text,
    ssh_keys text[] DEFAULT '{}'::text[] NOT NULL,
    user_data bytea,
    revision_number integer NOT NULL
);
CREATE TABLE public.interfaces (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    network_id text NOT NULL,
    mac_address text NOT NULL,
    admin_state_up boolean DEFAULT true NOT NULL,
    port_security_enabled boolean NOT NULL,
    device_id text DEFAULT ''::text NOT NULL,
    device_owner text DEFAULT ''::text NOT NULL,
    combination text DEFAULT ''::text NOT NULL,
    host_name text DEFAULT ''::text NOT NULL,
    vnic_type text DEFAULT 'normal'::text NOT NULL,
    binding_profile jsonb DEFAULT '{}'::jsonb NOT NULL,
    managed_by text
);
CREATE TABLE public.memberships (
    interface_id text NOT NULL,
    security_group_id text NOT NULL
);
CREATE TABLE public.network_rbacs (
    id text NOT NULL,
    project_id text NOT NULL,
    target_project text NOT NULL,
    action text NOT NULL,
    speaks_tenant boolean DEFAULT false NOT NULL,
    object_id text NOT NULL,
    CONSTRAINT network_rbacs_action_check CHECK ((action = 'access_as_shared'::text))
);
CREATE TABLE public.networks (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    admin_state_up boolean DEFAULT true NOT NULL,
    port_security_enabled boolean DEFAULT true NOT NULL,
    mtu integer NOT NULL,
    network_type text DEFAULT 'geneve'::text NOT NULL,
    physical_network text DEFAULT ''::text NOT NULL,
    segmentation_id integer,
    vlan_transparent boolean DEFAULT false NOT NULL,
    CONSTRAINT networks_network_type_check CHECK ((network_type = ANY (ARRAY['geneve'::text, 'vxlan'::text, 'vlan'::text, 'flat'::text])))
);
CREATE TABLE public.oidc_identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    user_id text NOT NULL
);
CREATE TABLE public.origins (
    object_id text NOT NULL,
    project_id text NOT NULL,
    source_id text,
    set_name text
);
CREATE TABLE public.outbox (
    generation bigint NOT NULL,
    subjects text[] NOT NULL
);
CREATE TABLE public.port_securities (
    id text NOT NULL,
    host_id text NOT NULL,
    name text NOT NULL,
    manifest jsonb NOT NULL,
    bridge text NOT NULL,
    mac_address text NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.projects (
    id text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.quotas (
    project_id text NOT NULL,
    resource text NOT NULL,
    "limit" integer NOT NULL,
    CONSTRAINT quotas_limit_check CHECK (("limit" >= '-1'::integer))
);
CREATE TABLE public.rack_switches (
    host_id text NOT NULL,
    budget integer NOT NULL,
    vlan_min integer NOT NULL,
    vlan_max integer NOT NULL
);
CREATE TABLE public.security_group_rbacs (
    id text NOT NULL,
    project_id text NOT NULL,
    target_project text NOT NULL,
    action text NOT NULL,
    speaks_tenant boolean DEFAULT false NOT NULL,
    object_id text NOT NULL,
    CONSTRAINT security_group_rbacs_action_check CHECK ((action = 'access_as_shared'::text))
);
CREATE TABLE public.security_groups_port_group_rbacs (
    id text NOT NULL,
    project_id text NOT NULL,
    target_project text NOT NULL,
    action text NOT NULL,
    speaks_tenant boolean DEFAULT false NOT NULL,
    object_id text NOT NULL,
    CONSTRAINT security_groups_port_group_rbacs_action_check CHECK ((action = 'access_as_shared'::text))
);
CREATE VIEW public.rbac_policies AS
 SELECT security_groups_port_group_rbacs.id,
    security_groups_port_group_rbacs.project_id,
    security_groups_port_group_rbacs.target_project,
    security_groups_port_group_rbacs.action,
    security_groups_port_group_rbacs.speaks_tenant,
    security_groups_port_group_rbacs.object_id,
    'port_group'::text AS object_type
   FROM public.security_groups_port_group_rbacs
UNION ALL
 SELECT security_group_rbacs.id,
    security_group_rbacs.project_id,
    security_group_rbacs.target_project,
    security_group_rbacs.action,
    security_group_rbacs.speaks_tenant,
    security_group_rbacs.object_id,
    'security_group'::text AS object_type
   FROM public.security_group_rbacs
UNION ALL
 SELECT address_group_rbacs.id,
    address_group_rbacs.project_id,
    address_group_rbacs.target_project,
    address_group_rbacs.action,
    address_group_rbacs.speaks_tenant,
    address_group_rbacs.object_id,
    'address_group'::text AS object_type
   FROM public.address_group_rbacs
UNION ALL
 SELECT network_rbacs.id,
    network_rbacs.project_id,
    network_rbacs.target_project,
    network_rbacs.action,
    network_rbacs.speaks_tenant,
    network_rbacs.object_id,
    'network'::text AS object_type
   FROM public.network_rbacs;
CREATE TABLE public.role_assignments (
    user_id text NOT NULL,
    project_id text NOT NULL,
    role public.role_name NOT NULL,
    from_oidc boolean DEFAULT false NOT NULL
);
CREATE TABLE public.security_groups_port_groups (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    managed_by text
);
CREATE TABLE public.security_groups_port_ranges (
    port_group_id text NOT NULL,
    port_range_min integer NOT NULL,
    port_range_max integer NOT NULL,
    CONSTRAINT security_groups_port_ranges_check CHECK (((1 <= port_range_min) AND (port_range_min <= port_range_max) AND (port_range_max <= 65535)))
);
CREATE TABLE public.securitygrouprules (
    id text NOT NULL,
    project_id text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 0 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    security_group_id text NOT NULL,
    direction public.direction NOT NULL,
    ethertype public.ethertype NOT NULL,
    protocol text,
    port_range_min integer,
    port_range_max integer,
    port_group_id text,
    remote_ip_prefix text,
    remote_group_id text,
    remote_address_group_id text,
    fingerprint text NOT NULL,
    expires_at timestamp(3) with time zone,
    managed_by text,
    CONSTRAINT securitygrouprules_check CHECK (((port_group_id IS NULL) OR (num_nonnulls(port_range_min, port_range_max) = 0))),
    CONSTRAINT securitygrouprules_check1 CHECK (((protocol IS NOT NULL) OR (num_nonnulls(port_group_id, port_range_min, port_range_max) = 0))),
    CONSTRAINT securitygrouprules_check2 CHECK ((num_nonnulls(remote_ip_prefix, remote_group_id, remote_address_group_id) <= 1))
);
CREATE TABLE public.securitygroups (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    stateful boolean DEFAULT true NOT NULL,
    managed_by text
);
CREATE TABLE public.subnets (
    id text NOT NULL,
    project_id text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    revision_number integer DEFAULT 1 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    network_id text NOT NULL,
    ip_version integer NOT NULL,
    cidr text NOT NULL,
    gateway_ip text,
    enable_dhcp boolean NOT NULL,
    allocation_pools jsonb NOT NULL,
    dns_nameservers text[] DEFAULT '{}'::text[] NOT NULL,
    host_routes jsonb NOT NULL,
    CONSTRAINT subnets_ip_version_check CHECK ((ip_version = ANY (ARRAY[4, 6])))
);
CREATE TABLE public.tokens (
    hash text NOT NULL,
    user_id text NOT NULL,
    sign_in_epoch integer NOT NULL,
    project_id text,
    credential_id text,
    parent_hash text,
    methods text[] NOT NULL,
    issued_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    expires_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE public.users (
    id text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    password_hash text,
    sign_in_epoch integer DEFAULT 0 NOT NULL,
    default_project_id text,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    last_sign_in_at timestamp(3) with time zone
);
ALTER TABLE ONLY public.activity ALTER COLUMN sequence SET DEFAULT nextval('public.activity_sequence_seq'::regclass);
INSERT INTO public._prisma_migrations VALUES
	('e90a046f-7091-413f-9a82-4d98f1c81bbb', '6db26e3a65debc5c5c313c8afc52ebd7b7f8ac302f3fa558746a8a448f6f2719', '2026-12-30 07:43:35.058041+00', '0001_networking', NULL, NULL, '2026-12-30 07:43:35.019922+00', 1),
	('736f6a29-bf1b-4683-8a0b-6ef07a7ed51d', '3995a6b2679917956b3de76e9bf3dae38a46718f68205a511f775157ec451ad2', '2026-12-30 07:43:35.074737+00', '0002_identity', NULL, NULL, '2026-12-30 07:43:35.059404+00', 1),
	('c3162ec6-40a5-478f-a592-52ab215be3e1', 'd7d00c99506a90736748493bd4f37b55b668cda776276d6271c98b5b34aecdeb', '2026-12-30 07:43:35.082641+00', '0003_activity', NULL, NULL, '2026-12-30 07:43:35.075457+00', 1),
	('bddb1685-1f37-478b-b645-bed6723a78ed', '795200d6f24a8a705cdc53cc9ce29b396572ab9e1752bcbaaf86a4ec531e1f0b', '2026-12-30 07:43:35.0844+00', '0004_rule_expiry', NULL, NULL, '2026-12-30 07:43:35.083182+00', 1),
	('329542c1-b49c-4257-be7a-c71c21b0b7d3', '4b16747cc318d965e600caf747313f09aba063c2ab23f5b298e637d5dd51ce3d', '2026-12-30 07:43:35.093902+00', '0005_hosts', NULL, NULL, '2026-12-30 07:43:35.084765+00', 1),
	('d14e30cb-5a99-4c3b-a5be-8c6371e23934', '7b756d77baacf99fea601869fbe45f5f8f4209362f51ea1e2b5f49aee7f688b6', '2026-12-30 07:43:35.10837+00', '0006_binding', NULL, NULL, '2026-12-30 07:43:35.094602+00', 1),
	('67c09bb9-f02b-4a9d-8022-5faea1d7adc6', '98366ebed6785e93d75f180e9c9b5ef5a46a2d6fcdcd1f923a732187fee87a17', '2026-12-30 07:43:35.120809+00', '0007_balancers', NULL, NULL, '2026-12-30 07:43:35.10914+00', 1),
	('aa0928a3-4885-46d5-bb2d-a3547862e6ec', '8ad8ee847e9f73f41af6fd3c8f4630d7946cba3f5b7a504b9dcf363cb315a70e', '2026-12-30 07:43:35.123739+00', '0008_adoption', NULL, NULL, '2026-12-30 07:43:35.121445+00', 1),
	('0ded3259-f611-4817-beea-89e70db47509', '1c585473afacd556600e52c533a1c4eaf2524e05488bfcc4e81917748b2e32b3', '2026-12-30 07:43:35.125811+00', '0009_origins', NULL, NULL, '2026-12-30 07:43:35.124185+00', 1),
	('efcc4901-5d37-455d-a810-e74ff691077e', 'b0727b4960b46347903d4b0c9df2593c3af73f977efb4b8aec3861ff3e2f6ae1', '2026-12-30 07:43:35.130333+00', '0010_instances', NULL, NULL, '2026-12-30 07:43:35.126206+00', 1),
	('7223f250-99f8-4233-a3f7-1d6ae0077762', '3effa2f97d35cd3bbec734a4de539acbb3630b0016fc793819363d60beab99ed', '2026-12-30 07:43:35.133771+00', '0011_guardrails', NULL, NULL, '2026-12-30 07:43:35.130829+00', 1),
	('58aae9c5-2806-4d68-85b6-c5985ceeb334', '6f835bc1f89c28d98e2cda6414947a996782141eb695dfa0878f8088488b9b78', '2026-12-30 07:43:35.134798+00', '0012_neighbours', NULL, NULL, '2026-12-30 07:43:35.134174+00', 1),
	('b384775c-a930-48f9-abb9-282cc2c4ece5', 'b5df8fd5c5f9da0dde95decb1151298c505182cfc68c2d2e2f897698f94be83c', '2026-12-30 07:43:35.136052+00', '0013_network_counts', NULL, NULL, '2026-12-30 07:43:35.135112+00', 1),
	('f171ec3b-e9df-4fdb-83f1-4987aa568e05', '5027f1f102cc55ffbd7413fb935a88ee0faa98ee6b8393081eab92d6f66420e5', '2026-12-30 07:43:35.138853+00', '0014_incarnations', NULL, NULL, '2026-12-30 07:43:35.136351+00', 1),
	('89c3ab7d-5c3b-4f26-bcdc-db009c9b7896', '35dd1a9b33677c3f591b0b31de4f76ac327bc3fc4ce5dc1b25d5eb29ff0a86bb', '2026-12-30 07:43:35.139794+00', '0015_database_copies', NULL, NULL, '2026-12-30 07:43:35.139217+00', 1);
INSERT INTO public.activity VALUES
	('47668b78-2977-40fc-86df-b5b0e33c41ca', 1, '2026-12-30 07:43:36.703+00', 'system', 'first start', '{4b131232-aa90-4914-8bdc-b4bc4ba62aa2}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('d98d433a-93b6-4282-aab9-641f48a8ff79', 2, '2026-12-30 07:43:38.604+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('457b25e4-1718-4f34-9041-84c7ca7143f8', 3, '2026-12-30 07:43:39.032+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('9c00da2f-236c-41a8-a032-2ab5ec9b33fe', 4, '2026-12-30 07:43:39.055+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('6ed3f85b-20d7-4f98-b6b8-1ee7bbaa7786', 5, '2026-12-30 07:43:39.421+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('f6752353-e420-495e-9be0-9172dc21aa0e', 6, '2026-12-30 07:43:40.017+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('56abb223-ec2e-4689-898d-aeabb054606b', 7, '2026-12-30 07:43:40.033+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('abe3b2e7-bca4-4495-8b5e-04c79d9b9c43', 8, '2026-12-30 07:43:40.817+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('a4693f23-ec8e-473e-90bf-eb4dc979b089', 9, '2026-12-30 07:43:41.01+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('e574ea30-6a2d-42b4-af48-3c1593bebe05', 10, '2026-12-30 07:43:41.092+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('032dc5e6-b310-4721-a82e-4968ef962acc', 11, '2026-12-30 07:43:41.146+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('9c43a451-6755-4c5c-a9de-7cf5aa8ba131', 12, '2026-12-30 07:43:41.192+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('1088ea7c-d8f9-4ecf-aa4d-b5dc227e0cad', 13, '2026-12-30 07:43:41.26+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010 from anywhere (IPv4)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4], "services": {"text": "TCP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('fdf81605-5ac8-4ba4-87a7-dec047443463', 14, '2026-12-30 07:43:41.3+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens UDP 80, 443, 8000-8010 from anywhere (IPv4)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4], "services": {"text": "UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('8dd508da-1c81-4b79-816f-28cea53ebcee', 15, '2026-12-30 07:43:41.342+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010 from anywhere (IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [6], "services": {"text": "TCP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('93cebb49-601d-43ae-8092-de4324ca6a75', 16, '2026-12-30 07:43:41.373+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens UDP 80, 443, 8000-8010 from anywhere (IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [6], "services": {"text": "UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('f2562223-048c-4e3c-96b6-3b90b02d385f', 17, '2026-12-30 07:43:41.43+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('91299310-f50d-466d-ba6f-9575a8a2304b', 18, '2026-12-30 07:43:41.487+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('382aef11-0b4a-436c-b7d6-5f8355577c19', 19, '2026-12-30 07:43:41.597+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": null, "text": "Opens TCP 9090 from address group offices (IPv4)", "effect": "opens", "source": {"id": "13503ae0-e139-42b5-b246-f7ca905f2921", "kind": "address-group", "name": "offices"}, "families": [4], "services": {"text": "TCP 9090", "inverted": false, "protocols": [{"text": "TCP 9090", "ports": [{"max": 9090, "min": 9090}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('3da389e9-da6d-4e1f-953f-59d4debb6d00', 28, '2026-12-30 07:43:42.293+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('2ddc10c8-5079-48df-a72a-be75ac81c97d', 32, '2026-12-30 07:43:42.629+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "2324a9c8-aefb-40c6-bac2-ded8be707cb4", "name": "clients"}], "effects": [{"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "73970fec-4bcc-43e6-9d46-a3c76e965c9a", "name": "client"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('6405c840-9687-4d94-80c8-fbd7b5067283', 33, '2026-12-30 07:43:42.724+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "d003eebb-ebf5-4c94-a5cb-519437c195a0", "name": "web"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('48eb02d4-425b-4a21-8b65-fdc917fb934b', 20, '2026-12-30 07:43:41.681+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": null, "text": "Opens UDP 9090 from address group offices (IPv4)", "effect": "opens", "source": {"id": "13503ae0-e139-42b5-b246-f7ca905f2921", "kind": "address-group", "name": "offices"}, "families": [4], "services": {"text": "UDP 9090", "inverted": false, "protocols": [{"text": "UDP 9090", "ports": [{"max": 9090, "min": 9090}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('a2fca29e-b916-495e-8484-e7fb582ceb6e', 21, '2026-12-30 07:43:41.751+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": null, "text": "Opens ICMP echo-request from 10.0.0.0/8", "effect": "opens", "source": {"kind": "prefix", "prefix": "10.0.0.0/8"}, "families": [4], "services": {"text": "ICMP echo-request", "inverted": false, "protocols": [{"text": "ICMP echo-request", "protocol": 1}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('ebf51a76-23a9-4072-9579-ed7667f875f9', 22, '2026-12-30 07:43:41.816+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('4664a18d-b97f-41f6-bc56-48a49e052460', 23, '2026-12-30 07:43:41.852+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91", "name": "storage"}], "effects": [{"part": null, "text": "Opens TCP 3260 from anywhere (IPv4)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4], "services": {"text": "TCP 3260", "inverted": false, "protocols": [{"text": "TCP 3260", "ports": [{"max": 3260, "min": 3260}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('ba6bd390-82b8-49d3-ac9d-584e720fcc8d', 24, '2026-12-30 07:43:41.96+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('73a9c574-b69a-4dd4-892e-62c0b90a2908', 25, '2026-12-30 07:43:42.041+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('c48c2e96-ad59-4d22-a51a-89c8c8c8c8bd', 26, '2026-12-30 07:43:42.156+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('c7393eab-1bcd-494a-9f89-a73cb9954a96', 27, '2026-12-30 07:43:42.195+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('8c31ffcd-2aa9-4927-a0c1-3e8aaad4b707', 29, '2026-12-30 07:43:42.376+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('13ac52a5-9de2-40ac-97ff-218bc7ceadf8', 30, '2026-12-30 07:43:42.468+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('395444ed-981a-447e-835c-4bd461b933bc', 31, '2026-12-30 07:43:42.566+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('efb70ba3-ed2c-4f6c-9833-acf91f26c789', 34, '2026-12-30 07:43:42.814+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": null, "text": "Opens ICMP echo-request from 10.0.0.0/8", "effect": "opens", "source": {"kind": "prefix", "prefix": "10.0.0.0/8"}, "families": [4], "services": {"text": "ICMP echo-request", "inverted": false, "protocols": [{"text": "ICMP echo-request", "protocol": 1}]}, "direction": "ingress"}, {"part": null, "text": "Opens TCP 5432; UDP 5432 from group web (IPv4)", "effect": "opens", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 5432; UDP 5432", "inverted": false, "protocols": [{"text": "TCP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 6}, {"text": "UDP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Opens TCP 9090; UDP 9090 from address group offices (IPv4)", "effect": "opens", "source": {"id": "13503ae0-e139-42b5-b246-f7ca905f2921", "kind": "address-group", "name": "offices"}, "families": [4], "services": {"text": "TCP 9090; UDP 9090", "inverted": false, "protocols": [{"text": "TCP 9090", "ports": [{"max": 9090, "min": 9090}], "protocol": 6}, {"text": "UDP 9090", "ports": [{"max": 9090, "min": 9090}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('bfa2420f-9c3e-4d6f-914e-c35ed4133e00', 35, '2026-12-30 07:43:43.037+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "a3551a96-7d43-4fbd-bd44-e65a49e03e1b", "name": "app"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": {"prefixes": [], "relation": "only", "unlisted": 0}, "text": "Opens TCP 5432; UDP 5432 from part of group web (IPv4)", "effect": "opens", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 5432; UDP 5432", "inverted": false, "protocols": [{"text": "TCP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 6}, {"text": "UDP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('de223600-2fbe-496b-8e6d-4280f9ffecf1', 37, '2026-12-30 07:43:43.275+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('15f46e41-605a-42de-b3ab-36049803ebe8', 36, '2026-12-30 07:43:43.198+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "1e585e88-283c-4f4d-aae0-96163e373764", "name": "retired"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": {"prefixes": [], "relation": "only", "unlisted": 0}, "text": "Opens TCP 5432; UDP 5432 from part of group web (IPv4)", "effect": "opens", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 5432; UDP 5432", "inverted": false, "protocols": [{"text": "TCP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 6}, {"text": "UDP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('9e3cd9b9-c305-4a6c-92ed-9bfa7d4b987c', 38, '2026-12-30 07:43:43.341+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('1d4b3e3b-15b3-4d87-b4e3-709e1c19cffe', 39, '2026-12-30 07:43:43.389+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('9289d608-6dbc-4f9e-a22a-2a10b7aae2d7', 44, '2026-12-30 07:43:43.598+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('0f03492c-e3ad-459b-a658-ea13b92d83fa', 45, '2026-12-30 07:43:43.618+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('9ba0f712-5be8-4d1f-acfb-831a857057c2', 47, '2026-12-30 07:43:43.704+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('68a97886-e465-43c4-b9f3-76b369a34311', 48, '2026-12-30 07:43:43.74+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{"cases": [{"notes": [], "groups": [{"id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "name": "nodes"}], "effects": [{"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [{"id": "fc1705d5-8775-4a75-b8b3-f314c209af12", "name": "node-1"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('6b5d7507-21df-4e84-a415-fdb54cbb4a8e', 49, '2026-12-30 07:43:43.836+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 50, '2026-12-30 07:43:44.144+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{"cases": [{"notes": [], "groups": [{"id": "10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "name": "k8s-shop-store-cabfd98de1"}, {"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "name": "k8s-prod-1-traffic-f766d3e2cc"}], "effects": [{"part": null, "text": "Opens TCP 80 from anywhere (IPv4)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4], "services": {"text": "TCP 80", "inverted": false, "protocols": [{"text": "TCP 80", "ports": [{"max": 80, "min": 80}], "protocol": 6}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [{"id": "d1843171-6c51-4c74-b690-3673705d007d", "name": "lb-shop-store"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "name": "nodes"}], "effects": [{"part": null, "text": "Opens TCP 30080 from group k8s-prod-1-traffic-f766d3e2cc (IPv4)", "effect": "opens", "source": {"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "kind": "group", "name": "k8s-prod-1-traffic-f766d3e2cc"}, "families": [4], "services": {"text": "TCP 30080", "inverted": false, "protocols": [{"text": "TCP 30080", "ports": [{"max": 30080, "min": 30080}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [{"id": "fc1705d5-8775-4a75-b8b3-f314c209af12", "name": "node-1"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 51, '2026-12-30 07:43:44.274+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{"cases": [{"notes": [], "groups": [{"id": "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "name": "k8s-portcull-partners-3e95d7e033"}, {"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "name": "k8s-prod-1-traffic-f766d3e2cc"}], "effects": [{"part": null, "text": "Opens TCP 443 from 192.0.2.0/24", "effect": "opens", "source": {"kind": "prefix", "prefix": "192.0.2.0/24"}, "families": [4], "services": {"text": "TCP 443", "inverted": false, "protocols": [{"text": "TCP 443", "ports": [{"max": 443, "min": 443}], "protocol": 6}]}, "direction": "ingress"}, {"part": null, "text": "Opens all traffic to anywhere (IPv4 and IPv6)", "effect": "opens", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [{"id": "a31c5dc0-4561-4e77-be65-ea6456b60853", "name": "lb-portcullis-partners"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "name": "nodes"}], "effects": [{"part": {"prefixes": [], "relation": "only", "unlisted": 0}, "text": "Opens TCP 30080 from part of group k8s-prod-1-traffic-f766d3e2cc (IPv4)", "effect": "opens", "source": {"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "kind": "group", "name": "k8s-prod-1-traffic-f766d3e2cc"}, "families": [4], "services": {"text": "TCP 30080", "inverted": false, "protocols": [{"text": "TCP 30080", "ports": [{"max": 30080, "min": 30080}], "protocol": 6}]}, "direction": "ingress"}, {"part": null, "text": "Opens TCP 30081-30443 from group k8s-prod-1-traffic-f766d3e2cc (IPv4)", "effect": "opens", "source": {"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "kind": "group", "name": "k8s-prod-1-traffic-f766d3e2cc"}, "families": [4], "services": {"text": "TCP 30081-30443", "inverted": false, "protocols": [{"text": "TCP 30081-30443", "ports": [{"max": 30443, "min": 30081}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [{"id": "fc1705d5-8775-4a75-b8b3-f314c209af12", "name": "node-1"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('63a3388e-6e10-40f7-bc03-676d7aaad1cd', 52, '2026-12-30 07:43:44.312+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('bbbb29aa-8ee7-4d4d-a8af-e39250781550', 53, '2026-12-30 07:43:44.342+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('1b4245ba-9b37-419d-b501-bc1dcbeef5b9', 54, '2026-12-30 07:43:44.361+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('b725bc6d-223c-484a-8f81-fddc203ffceb', 55, '2026-12-30 07:43:44.397+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('b02252b0-0648-4e77-b31c-e52b9327d058', 40, '2026-12-30 07:43:43.418+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{4b131232-aa90-4914-8bdc-b4bc4ba62aa2}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('7b8d91a7-6d94-4a7f-be4b-faebd4f73e9e', 41, '2026-12-30 07:43:43.452+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('2250c6e5-ddae-45ba-a0c1-3e93b1ac879e', 42, '2026-12-30 07:43:43.484+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('9cd423ac-55f8-45d3-8076-8d4880d18a14', 43, '2026-12-30 07:43:43.555+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{"cases": [{"notes": [], "groups": [{"id": "dda830b6-813e-4307-be94-df881717c392", "name": "preview"}], "effects": [{"part": null, "text": "Opens TCP 80, 443, 8000-8010 from group web (IPv4)", "effect": "opens", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}]}, "direction": "ingress"}], "project": {"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging"}, "sensitive": [], "interfaces": [], "interface_count": 0}], "emptied": [], "breaches": []}', NULL),
	('f347264e-3bd2-419c-8079-2e353b1f1124', 46, '2026-12-30 07:43:43.661+00', '989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '{8cc574ae-dd27-4f9d-9515-8ea37e2ca77e}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 60, '2026-12-30 07:43:52.447+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": ["The first stateful ACL on office turns on connection tracking for all of its ports, which can break asymmetric routes"], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Closes all traffic except TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "closes", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic except TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": true, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "ea9cdb7c-4295-4576-bca3-ed19d0d55e2a", "name": "wiki"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Closes all traffic except TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "closes", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic except TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": true, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "3c959d97-1b12-42fd-9299-be9d631cd735", "name": "tap-archive"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": {"prefixes": ["10.7.0.11", "10.8.0.11"], "relation": "only", "unlisted": 0}, "text": "Opens TCP 5432; UDP 5432 from 10.7.0.11, 10.8.0.11 in group web (IPv4)", "effect": "opens", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 5432; UDP 5432", "inverted": false, "protocols": [{"text": "TCP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 6}, {"text": "UDP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('64925c7f-e96c-43a7-b383-34ffad2d1274', 61, '2026-12-30 07:43:53.04+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{"cases": [{"notes": [], "groups": [{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web"}], "effects": [{"part": null, "text": "Closes TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010 from anywhere (IPv4 and IPv6)", "effect": "closes", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "TCP 80, 443, 8000-8010; UDP 80, 443, 8000-8010", "inverted": false, "protocols": [{"text": "TCP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 6}, {"text": "UDP 80, 443, 8000-8010", "ports": [{"max": 80, "min": 80}, {"max": 443, "min": 443}, {"max": 8010, "min": 8000}], "protocol": 17}]}, "direction": "ingress"}, {"part": null, "text": "Closes all traffic to anywhere (IPv4 and IPv6)", "effect": "closes", "source": {"kind": "anywhere"}, "families": [4, 6], "services": {"text": "all traffic", "inverted": true, "protocols": []}, "direction": "egress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "1e585e88-283c-4f4d-aae0-96163e373764", "name": "retired"}], "interface_count": 1}, {"notes": [], "groups": [{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db"}], "effects": [{"part": {"prefixes": ["10.1.0.14"], "relation": "only", "unlisted": 0}, "text": "Closes TCP 5432; UDP 5432 from 10.1.0.14 in group web (IPv4)", "effect": "closes", "source": {"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "kind": "group", "name": "web"}, "families": [4], "services": {"text": "TCP 5432; UDP 5432", "inverted": false, "protocols": [{"text": "TCP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 6}, {"text": "UDP 5432", "ports": [{"max": 5432, "min": 5432}], "protocol": 17}]}, "direction": "ingress"}], "project": {"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop"}, "sensitive": [], "interfaces": [{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db"}], "interface_count": 1}], "emptied": [], "breaches": []}', NULL),
	('4dba81ba-1cba-4861-a658-cfe04a06106c', 56, '2026-12-30 07:43:44.448+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('14296ab0-0359-47bd-b7d4-e5c67d8204a0', 57, '2026-12-30 07:43:44.532+00', 'efdb2c2e-909c-4500-b6da-759051162516', 'admin', '{}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('c276e44a-23d7-4d5c-abd3-9547f1b27e60', 58, '2026-12-30 07:43:44.864+00', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL),
	('63154a35-97de-4d39-88b4-978073f7fc4d', 59, '2026-12-30 07:43:47.612+00', 'system', 'OIDC sign-in', '{cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5}', '{}', '{"cases": [], "emptied": [], "breaches": []}', NULL);
INSERT INTO public.activity_changes VALUES
	('47668b78-2977-40fc-86df-b5b0e33c41ca', 0, 'project', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '{}', NULL, '{"id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "name": "admin", "enabled": true, "description": "The operators'' own project"}', '{"4b131232-aa90-4914-8bdc-b4bc4ba62aa2": "admin"}', 'Created project admin description  The operators'' own project', ''),
	('47668b78-2977-40fc-86df-b5b0e33c41ca', 1, 'security_group', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '{}', NULL, '{"id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "name": "default", "tags": [], "shared": false, "stateful": true, "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "created_at": "2026-12-30T07:43:36Z", "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "updated_at": "2026-12-30T07:43:36Z", "description": "Default security group", "revision_number": 1, "security_group_rules": [{"id": "3d374997-141c-488a-8705-1b4977af4ee2", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "created_at": "2026-12-30T07:43:36Z", "expires_at": null, "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "updated_at": "2026-12-30T07:43:36Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "remote_address_group_id": null}, {"id": "7c922e3a-d73b-49cd-a19c-359b3ae2dd26", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "created_at": "2026-12-30T07:43:36Z", "expires_at": null, "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "updated_at": "2026-12-30T07:43:36Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "remote_address_group_id": null}, {"id": "45aac546-dce4-4bbc-821d-81240a577493", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv4", "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "created_at": "2026-12-30T07:43:36Z", "expires_at": null, "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "updated_at": "2026-12-30T07:43:36Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "remote_address_group_id": null}, {"id": "faf0ed21-4af6-435d-b963-bb68fe4f2398", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv6", "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "created_at": "2026-12-30T07:43:36Z", "expires_at": null, "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "updated_at": "2026-12-30T07:43:36Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "3e2e515d-ef0e-43ea-a609-ebe157a12f67", "remote_address_group_id": null}]}', '{"3e2e515d-ef0e-43ea-a609-ebe157a12f67": "default", "4b131232-aa90-4914-8bdc-b4bc4ba62aa2": "admin"}', 'Created security group default description  Default security group rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6, Allow all traffic from group default over IPv4, Allow all traffic from group default over IPv6', ''),
	('47668b78-2977-40fc-86df-b5b0e33c41ca', 2, 'user', 'efdb2c2e-909c-4500-b6da-759051162516', 'efdb2c2e-909c-4500-b6da-759051162516', NULL, '{}', NULL, '{"id": "efdb2c2e-909c-4500-b6da-759051162516", "name": "admin", "email": "", "enabled": true, "description": "", "signs_in_with": "password", "last_sign_in_at": null, "default_project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2"}', '{"4b131232-aa90-4914-8bdc-b4bc4ba62aa2": "admin", "efdb2c2e-909c-4500-b6da-759051162516": "admin"}', 'Created user admin', ''),
	('47668b78-2977-40fc-86df-b5b0e33c41ca', 3, 'role_assignment', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2/efdb2c2e-909c-4500-b6da-759051162516/admin', 'efdb2c2e-909c-4500-b6da-759051162516', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '{}', NULL, '{"role": "admin", "user_id": "efdb2c2e-909c-4500-b6da-759051162516", "from_oidc": false, "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2"}', '{"4b131232-aa90-4914-8bdc-b4bc4ba62aa2": "admin", "efdb2c2e-909c-4500-b6da-759051162516": "admin"}', 'Gave admin role admin in project admin', ''),
	('d98d433a-93b6-4282-aab9-641f48a8ff79', 0, 'project', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "name": "shop", "enabled": true, "description": ""}', '{"cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created project shop', ''),
	('d98d433a-93b6-4282-aab9-641f48a8ff79', 1, 'security_group', '78d68d54-6bed-4af1-8470-154674ec0e4b', '78d68d54-6bed-4af1-8470-154674ec0e4b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "name": "default", "tags": [], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:38Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:38Z", "description": "Default security group", "revision_number": 1, "security_group_rules": [{"id": "9a591ea1-9e3a-4e39-9ee1-1be344b05229", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:38Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:38Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "remote_address_group_id": null}, {"id": "f99845d1-6b0e-4226-9c37-a578e18f5b8d", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:38Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:38Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "remote_address_group_id": null}, {"id": "effce905-cba8-45a7-9574-b2ff8c341317", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:38Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:38Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "remote_address_group_id": null}, {"id": "a8938dd9-ef00-4d2d-8791-0504c4451e48", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:38Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:38Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "78d68d54-6bed-4af1-8470-154674ec0e4b", "remote_address_group_id": null}]}', '{"78d68d54-6bed-4af1-8470-154674ec0e4b": "default", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created security group default description  Default security group rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6, Allow all traffic from group default over IPv4, Allow all traffic from group default over IPv6', ''),
	('457b25e4-1718-4f34-9041-84c7ca7143f8', 0, 'user', '6652b4f6-f4e5-4e96-a29d-345906d7742a', '6652b4f6-f4e5-4e96-a29d-345906d7742a', NULL, '{}', NULL, '{"id": "6652b4f6-f4e5-4e96-a29d-345906d7742a", "name": "shop-member", "email": "", "enabled": true, "description": "", "signs_in_with": "password", "last_sign_in_at": null, "default_project_id": null}', '{"6652b4f6-f4e5-4e96-a29d-345906d7742a": "shop-member"}', 'Created user shop-member', ''),
	('9c00da2f-236c-41a8-a032-2ab5ec9b33fe', 0, 'role_assignment', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5/6652b4f6-f4e5-4e96-a29d-345906d7742a/member', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"role": "member", "user_id": "6652b4f6-f4e5-4e96-a29d-345906d7742a", "from_oidc": false, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5"}', '{"6652b4f6-f4e5-4e96-a29d-345906d7742a": "shop-member", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Gave shop-member role member in project shop', ''),
	('6ed3f85b-20d7-4f98-b6b8-1ee7bbaa7786', 0, 'project', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "name": "staging", "enabled": true, "description": ""}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created project staging', ''),
	('6ed3f85b-20d7-4f98-b6b8-1ee7bbaa7786', 1, 'security_group', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "name": "default", "tags": [], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:39Z", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:39Z", "description": "Default security group", "revision_number": 1, "security_group_rules": [{"id": "a8278e56-5c42-402c-81ff-c1b66078dca3", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:39Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:39Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "remote_address_group_id": null}, {"id": "31744f7a-3000-42e9-be7e-5c96df5ab3b6", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:39Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:39Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "remote_address_group_id": null}, {"id": "3709d437-c8bf-4d0d-b898-06150d11f4d3", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:39Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:39Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "remote_address_group_id": null}, {"id": "04997973-a14d-4ba6-b7cf-939761125f04", "tags": [], "protocol": null, "direction": "ingress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:39Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:39Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "abb8a48c-e15a-42dc-adac-be2615b8fba3", "remote_address_group_id": null}]}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "abb8a48c-e15a-42dc-adac-be2615b8fba3": "default"}', 'Created security group default description  Default security group rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6, Allow all traffic from group default over IPv4, Allow all traffic from group default over IPv6', ''),
	('f6752353-e420-495e-9be0-9172dc21aa0e', 0, 'user', '989420c1-49f3-4168-8ba2-38847f570b8d', '989420c1-49f3-4168-8ba2-38847f570b8d', NULL, '{}', NULL, '{"id": "989420c1-49f3-4168-8ba2-38847f570b8d", "name": "staging-member", "email": "", "enabled": true, "description": "", "signs_in_with": "password", "last_sign_in_at": null, "default_project_id": null}', '{"989420c1-49f3-4168-8ba2-38847f570b8d": "staging-member"}', 'Created user staging-member', ''),
	('56abb223-ec2e-4689-898d-aeabb054606b', 0, 'role_assignment', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e/989420c1-49f3-4168-8ba2-38847f570b8d/member', '989420c1-49f3-4168-8ba2-38847f570b8d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"role": "member", "user_id": "989420c1-49f3-4168-8ba2-38847f570b8d", "from_oidc": false, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e"}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "989420c1-49f3-4168-8ba2-38847f570b8d": "staging-member"}', 'Gave staging-member role member in project staging', ''),
	('abe3b2e7-bca4-4495-8b5e-04c79d9b9c43', 0, 'port_group', '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "name": "web-ports", "tags": [], "ports": [{"port_range_max": 80, "port_range_min": 80}, {"port_range_max": 443, "port_range_min": 443}, {"port_range_max": 8010, "port_range_min": 8000}], "shared": false, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:40Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:40Z", "description": "tab\t \"quoted\" back\\slash é 🔥", "revision_number": 1}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created port group web-ports ports  80, 443, 8000-8010 description  tab	 "quoted" back\slash é 🔥', ''),
	('a4693f23-ec8e-473e-90bf-eb4dc979b089', 0, 'address_group', '13503ae0-e139-42b5-b246-f7ca905f2921', '13503ae0-e139-42b5-b246-f7ca905f2921', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "13503ae0-e139-42b5-b246-f7ca905f2921", "name": "offices", "tags": [], "shared": false, "addresses": ["10.0.0.10/32", "203.0.113.0/24", "2001:db8::/32"], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:40Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:40Z", "description": "", "revision_number": 1}', '{"13503ae0-e139-42b5-b246-f7ca905f2921": "offices", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created address group offices addresses  10.0.0.10/32, 203.0.113.0/24, 2001:db8::/32', ''),
	('e574ea30-6a2d-42b4-af48-3c1593bebe05', 0, 'security_group', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web", "tags": [], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "c839f71e-6bc5-4dc1-a932-19b35824338e", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}, {"id": "e3cfd47e-ae9f-445e-b6ef-3da05e293a0f", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}]}', '{"ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created security group web rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('032dc5e6-b310-4721-a82e-4968ef962acc', 0, 'security_group', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "a67bc52a-1543-4543-83c0-59692a01faf0", "name": "db", "tags": [], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "25535b4b-8b7c-4838-b8ff-278f0114a09e", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": null}, {"id": "99d4c063-56a0-4c7c-8301-7a02e6ccd887", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": null}]}', '{"a67bc52a-1543-4543-83c0-59692a01faf0": "db", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created security group db rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('fdf81605-5ac8-4ba4-87a7-dec047443463', 0, 'rule', 'abb01961-2f3e-4701-af29-b55171fa7eed', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "abb01961-2f3e-4701-af29-b55171fa7eed", "tags": [], "protocol": "udp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group web rule  Allow UDP on port group web-ports from anywhere over IPv4', ''),
	('91299310-f50d-466d-ba6f-9575a8a2304b', 0, 'rule', '37e1d350-f18a-476b-b4e3-ab861439aec7', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "37e1d350-f18a-476b-b4e3-ab861439aec7", "tags": [], "protocol": "udp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": 5432, "port_range_min": 5432, "normalized_cidr": null, "remote_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": null}', '{"a67bc52a-1543-4543-83c0-59692a01faf0": "db", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group db rule  Allow UDP 5432 from group web over IPv4', ''),
	('9c43a451-6755-4c5c-a9de-7cf5aa8ba131', 0, 'security_group', '2324a9c8-aefb-40c6-bac2-ded8be707cb4', '2324a9c8-aefb-40c6-bac2-ded8be707cb4', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "2324a9c8-aefb-40c6-bac2-ded8be707cb4", "name": "clients", "tags": [], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "85b3dced-67d2-4808-b57e-4d915b5449aa", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "2324a9c8-aefb-40c6-bac2-ded8be707cb4", "remote_address_group_id": null}, {"id": "d661c9b5-847d-4e10-8159-a93a075c783d", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "2324a9c8-aefb-40c6-bac2-ded8be707cb4", "remote_address_group_id": null}]}', '{"2324a9c8-aefb-40c6-bac2-ded8be707cb4": "clients", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created security group clients rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('1088ea7c-d8f9-4ecf-aa4d-b5dc227e0cad', 0, 'rule', '8f928f49-01ca-48b8-a739-a1fc2785d5ba', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "8f928f49-01ca-48b8-a739-a1fc2785d5ba", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group web rule  Allow TCP on port group web-ports from anywhere over IPv4', ''),
	('8dd508da-1c81-4b79-816f-28cea53ebcee', 0, 'rule', '02562590-ac78-476b-a6d4-2b77d915fd59', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "02562590-ac78-476b-a6d4-2b77d915fd59", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group web rule  Allow TCP on port group web-ports from anywhere over IPv6', ''),
	('93cebb49-601d-43ae-8092-de4324ca6a75', 0, 'rule', '59d47af2-707d-45e3-8b9e-1990ab4d5ed3', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "59d47af2-707d-45e3-8b9e-1990ab4d5ed3", "tags": [], "protocol": "udp", "direction": "ingress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "remote_address_group_id": null}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group web rule  Allow UDP on port group web-ports from anywhere over IPv6', ''),
	('f2562223-048c-4e3c-96b6-3b90b02d385f', 0, 'rule', '2355eea7-e19a-47f8-a61a-7678f43d785c', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "2355eea7-e19a-47f8-a61a-7678f43d785c", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": 5432, "port_range_min": 5432, "normalized_cidr": null, "remote_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": null}', '{"a67bc52a-1543-4543-83c0-59692a01faf0": "db", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group db rule  Allow TCP 5432 from group web over IPv4', ''),
	('48eb02d4-425b-4a21-8b65-fdc917fb934b', 0, 'rule', '2c9dad5a-5ce1-4bdc-bde0-eda4bd0af5d2', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "2c9dad5a-5ce1-4bdc-bde0-eda4bd0af5d2", "tags": [], "protocol": "udp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": "2099-01-01T00:00:00Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": 9090, "port_range_min": 9090, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": "13503ae0-e139-42b5-b246-f7ca905f2921"}', '{"13503ae0-e139-42b5-b246-f7ca905f2921": "offices", "a67bc52a-1543-4543-83c0-59692a01faf0": "db", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group db rule  Allow UDP 9090 from address group offices over IPv4 expires  2099-01-01T00:00:00Z', ''),
	('a2fca29e-b916-495e-8484-e7fb582ceb6e', 0, 'rule', 'da4b5896-06b3-43bf-8cb6-0586772dc192', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "da4b5896-06b3-43bf-8cb6-0586772dc192", "tags": [], "protocol": "icmp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": 8, "normalized_cidr": "10.0.0.0/8", "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": "10.0.0.0/8", "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": null}', '{"a67bc52a-1543-4543-83c0-59692a01faf0": "db", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group db rule  Allow ICMP echo-request from 10.0.0.0/8', ''),
	('382aef11-0b4a-436c-b7d6-5f8355577c19', 0, 'rule', '527920ad-b9f9-42b3-bd21-1e027e762f5c', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "527920ad-b9f9-42b3-bd21-1e027e762f5c", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": "2099-01-01T00:00:00Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": 9090, "port_range_min": 9090, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "a67bc52a-1543-4543-83c0-59692a01faf0", "remote_address_group_id": "13503ae0-e139-42b5-b246-f7ca905f2921"}', '{"13503ae0-e139-42b5-b246-f7ca905f2921": "offices", "a67bc52a-1543-4543-83c0-59692a01faf0": "db", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group db rule  Allow TCP 9090 from address group offices over IPv4 expires  2099-01-01T00:00:00Z', ''),
	('3da389e9-da6d-4e1f-953f-59d4debb6d00', 0, 'network', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7", "mtu": 1442, "name": "", "tags": [], "shared": false, "status": "ACTIVE", "subnets": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "admin_state_up": true, "revision_number": 1, "router:external": false, "vlan_transparent": false, "port_security_enabled": true}', '{"5e065c47-84b3-45f8-ac85-8fc0cf0da9e7": "5e065c47", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created network 5e065c47', ''),
	('2ddc10c8-5079-48df-a72a-be75ac81c97d', 0, 'interface', '73970fec-4bcc-43e6-9d46-a3c76e965c9a', '73970fec-4bcc-43e6-9d46-a3c76e965c9a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "73970fec-4bcc-43e6-9d46-a3c76e965c9a", "name": "client", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "b3b6dc68-5022-4f5b-96f4-41fb1f66420f", "ip_address": "10.0.0.10"}, {"subnet_id": "a81567d0-926f-4024-a27a-c3a5f2eaf53b", "ip_address": "fd00::10"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "network_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "mac_address": "52:54:00:00:00:10", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["2324a9c8-aefb-40c6-bac2-ded8be707cb4"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "2324a9c8-aefb-40c6-bac2-ded8be707cb4": "clients", "73970fec-4bcc-43e6-9d46-a3c76e965c9a": "client", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created interface client fixed ips  10.0.0.10, fd00::10 security groups  clients', ''),
	('6405c840-9687-4d94-80c8-fbd7b5067283', 0, 'interface', 'd003eebb-ebf5-4c94-a5cb-519437c195a0', 'd003eebb-ebf5-4c94-a5cb-519437c195a0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "d003eebb-ebf5-4c94-a5cb-519437c195a0", "name": "web", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "b3b6dc68-5022-4f5b-96f4-41fb1f66420f", "ip_address": "10.0.0.11"}, {"subnet_id": "a81567d0-926f-4024-a27a-c3a5f2eaf53b", "ip_address": "fd00::11"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "network_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "mac_address": "52:54:00:00:00:11", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [{"ip_address": "10.0.0.100", "mac_address": "52:54:00:00:00:11"}], "port_security_enabled": true}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "d003eebb-ebf5-4c94-a5cb-519437c195a0": "web"}', 'Created interface web fixed ips  10.0.0.11, fd00::11 security groups  web', ''),
	('ebf51a76-23a9-4072-9579-ed7667f875f9', 0, 'security_group', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91", "name": "storage", "tags": [], "shared": false, "stateful": false, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "5e252446-f743-41ab-beec-7fc0d09bb3e6", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91", "remote_address_group_id": null}, {"id": "26163c70-1860-4527-9e76-b93b80fb4282", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91", "remote_address_group_id": null}]}', '{"b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91": "storage", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created security group storage rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('4664a18d-b97f-41f6-bc56-48a49e052460', 0, 'rule', '79f1e8a9-f725-4a75-9e65-4943fadabf48', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "79f1e8a9-f725-4a75-9e65-4943fadabf48", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "expires_at": null, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "port_group_id": null, "port_range_max": 3260, "port_range_min": 3260, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91", "remote_address_group_id": null}', '{"b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91": "storage", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Added a rule to security group storage rule  Allow TCP 3260 from anywhere over IPv4', ''),
	('ba6bd390-82b8-49d3-ac9d-584e720fcc8d', 0, 'security_group', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', '{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web", "tags": [], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 5}', '{"id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "name": "web", "tags": ["public", "tier:1"], "shared": false, "stateful": true, "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:41Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:41Z", "description": "", "revision_number": 6}', '{"ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Changed security group web tags  public, tier:1', ''),
	('73a9c574-b69a-4dd4-892e-62c0b90a2908', 0, 'network', '03fcede9-7b73-4394-9019-01d8f6d135e2', '03fcede9-7b73-4394-9019-01d8f6d135e2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "mtu": 1442, "name": "", "tags": [], "shared": false, "status": "ACTIVE", "subnets": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "admin_state_up": true, "revision_number": 1, "router:external": false, "vlan_transparent": false, "port_security_enabled": true}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created network 03fcede9', ''),
	('c48c2e96-ad59-4d22-a51a-89c8c8c8c8bd', 0, 'subnet', 'b3b6dc68-5022-4f5b-96f4-41fb1f66420f', '03fcede9-7b73-4394-9019-01d8f6d135e2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "b3b6dc68-5022-4f5b-96f4-41fb1f66420f", "cidr": "10.0.0.0/24", "name": "", "tags": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "gateway_ip": "10.0.0.1", "ip_version": 4, "network_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "enable_dhcp": true, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [{"end": "10.0.0.254", "start": "10.0.0.2"}], "ipv6_address_mode": null}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created subnet 10.0.0.0/24 cidr  10.0.0.0/24', ''),
	('c7393eab-1bcd-494a-9f89-a73cb9954a96', 0, 'subnet', 'a81567d0-926f-4024-a27a-c3a5f2eaf53b', '03fcede9-7b73-4394-9019-01d8f6d135e2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "a81567d0-926f-4024-a27a-c3a5f2eaf53b", "cidr": "fd00::/64", "name": "", "tags": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "gateway_ip": "fd00::", "ip_version": 6, "network_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "enable_dhcp": true, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [{"end": "fd00::ffff:ffff:ffff:ffff", "start": "fd00::1"}], "ipv6_address_mode": null}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created subnet fd00::/64 cidr  fd00::/64', ''),
	('8c31ffcd-2aa9-4927-a0c1-3e8aaad4b707', 0, 'subnet', '7ac132e0-d397-48a0-ab91-c732b85c3c9e', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "7ac132e0-d397-48a0-ab91-c732b85c3c9e", "cidr": "10.1.0.0/24", "name": "", "tags": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "gateway_ip": "10.1.0.1", "ip_version": 4, "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "enable_dhcp": true, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [{"end": "10.1.0.254", "start": "10.1.0.2"}], "ipv6_address_mode": null}', '{"5e065c47-84b3-45f8-ac85-8fc0cf0da9e7": "5e065c47", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created subnet 10.1.0.0/24 cidr  10.1.0.0/24', ''),
	('13ac52a5-9de2-40ac-97ff-218bc7ceadf8', 0, 'host', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, '{}', NULL, '{"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1", "mappings": [], "created_at": "2026-12-30T07:43:42.445Z", "description": "", "token_issued_at": "2026-12-30T07:43:42.444Z"}', '{"cf24730a-9d95-41c6-bdb5-24ff5e05aae5": "compute-1"}', 'Created host compute-1', ''),
	('395444ed-981a-447e-835c-4bd461b933bc', 0, 'host', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, '{}', '{"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1", "mappings": [], "created_at": "2026-12-30T07:43:42.445Z", "description": "", "token_issued_at": "2026-12-30T07:43:42.444Z"}', '{"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1", "mappings": [{"bridge": "br-vms", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7"}], "created_at": "2026-12-30T07:43:42.445Z", "description": "", "token_issued_at": "2026-12-30T07:43:42.444Z"}', '{"cf24730a-9d95-41c6-bdb5-24ff5e05aae5": "compute-1"}', 'Changed host compute-1 mappings  bridge br-vms network 5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', ''),
	('efb70ba3-ed2c-4f6c-9833-acf91f26c789', 0, 'interface', '9ed52d99-60cf-422c-99fe-aa67f42d0bf5', '9ed52d99-60cf-422c-99fe-aa67f42d0bf5', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "name": "db", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "b3b6dc68-5022-4f5b-96f4-41fb1f66420f", "ip_address": "10.0.0.12"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "network_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "mac_address": "52:54:00:00:00:12", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["a67bc52a-1543-4543-83c0-59692a01faf0"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "9ed52d99-60cf-422c-99fe-aa67f42d0bf5": "db", "a67bc52a-1543-4543-83c0-59692a01faf0": "db", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created interface db fixed ips  10.0.0.12 security groups  db', ''),
	('bfa2420f-9c3e-4d6f-914e-c35ed4133e00', 0, 'interface', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "a3551a96-7d43-4fbd-bd44-e65a49e03e1b", "name": "app", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "7ac132e0-d397-48a0-ab91-c732b85c3c9e", "ip_address": "10.1.0.11"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:42Z", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:42Z", "description": "", "mac_address": "52:54:00:00:00:15", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"5e065c47-84b3-45f8-ac85-8fc0cf0da9e7": "5e065c47", "a3551a96-7d43-4fbd-bd44-e65a49e03e1b": "app", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created interface app fixed ips  10.1.0.11 security groups  web', ''),
	('bfa2420f-9c3e-4d6f-914e-c35ed4133e00', 1, 'binding', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', NULL, '{}', '{"host": "", "name": "app", "drivers": [], "profile": {}, "vif_type": "unbound"}', '{"host": "compute-1", "name": "app", "drivers": ["openvswitch"], "profile": {}, "vif_type": "ovs"}', '{"a3551a96-7d43-4fbd-bd44-e65a49e03e1b": "app"}', 'Changed binding of interface app host  compute-1 vif type unbound ovs drivers  openvswitch', ''),
	('15f46e41-605a-42de-b3ab-36049803ebe8', 0, 'interface', '1e585e88-283c-4f4d-aae0-96163e373764', '1e585e88-283c-4f4d-aae0-96163e373764', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "1e585e88-283c-4f4d-aae0-96163e373764", "name": "retired", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "7ac132e0-d397-48a0-ab91-c732b85c3c9e", "ip_address": "10.1.0.14"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:43Z", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:43Z", "description": "", "mac_address": "52:54:00:00:00:18", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"1e585e88-283c-4f4d-aae0-96163e373764": "retired", "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7": "5e065c47", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created interface retired fixed ips  10.1.0.14 security groups  web', ''),
	('15f46e41-605a-42de-b3ab-36049803ebe8', 1, 'binding', '1e585e88-283c-4f4d-aae0-96163e373764', '1e585e88-283c-4f4d-aae0-96163e373764', NULL, '{}', '{"host": "", "name": "retired", "drivers": [], "profile": {}, "vif_type": "unbound"}', '{"host": "compute-1", "name": "retired", "drivers": ["openvswitch"], "profile": {}, "vif_type": "ovs"}', '{"1e585e88-283c-4f4d-aae0-96163e373764": "retired"}', 'Changed binding of interface retired host  compute-1 vif type unbound ovs drivers  openvswitch', ''),
	('de223600-2fbe-496b-8e6d-4280f9ffecf1', 0, 'instance', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', '{"name": "app", "hostname": null, "ssh_keys": [], "instance_id": null, "interface_id": "a3551a96-7d43-4fbd-bd44-e65a49e03e1b", "revision_number": 0, "user_data_bytes": 0, "availability_zone": null}', '{"name": "app", "hostname": "app-01", "ssh_keys": [], "user_data": "new content", "instance_id": null, "interface_id": "a3551a96-7d43-4fbd-bd44-e65a49e03e1b", "revision_number": 1, "user_data_bytes": 14, "availability_zone": null}', '{"a3551a96-7d43-4fbd-bd44-e65a49e03e1b": "app", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Changed instance data of interface app hostname  app-01 user data bytes 0 14 user data  new content', ''),
	('9e3cd9b9-c305-4a6c-92ed-9bfa7d4b987c', 0, 'share', 'b9517109-48b9-49ec-a79f-048705f0c69f', '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "b9517109-48b9-49ec-a79f-048705f0c69f", "action": "access_as_shared", "object_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "object_type": "port_group", "target_tenant": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "target_project": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e"}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Shared port group web-ports with project staging', ''),
	('b02252b0-0648-4e77-b31c-e52b9327d058', 0, 'share', '18ada134-ab4f-4a9a-bf0c-91447a1c5304', '13503ae0-e139-42b5-b246-f7ca905f2921', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '{}', NULL, '{"id": "18ada134-ab4f-4a9a-bf0c-91447a1c5304", "action": "access_as_shared", "object_id": "13503ae0-e139-42b5-b246-f7ca905f2921", "tenant_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "project_id": "4b131232-aa90-4914-8bdc-b4bc4ba62aa2", "object_type": "address_group", "target_tenant": "*", "target_project": "*"}', '{"13503ae0-e139-42b5-b246-f7ca905f2921": "offices", "4b131232-aa90-4914-8bdc-b4bc4ba62aa2": "admin"}', 'Shared address group offices with every project', ''),
	('1d4b3e3b-15b3-4d87-b4e3-709e1c19cffe', 0, 'share', '7f43dc2c-c4fc-4d32-a30e-f2ce2d0e0ea2', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "7f43dc2c-c4fc-4d32-a30e-f2ce2d0e0ea2", "action": "access_as_shared", "object_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "object_type": "security_group", "target_tenant": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "target_project": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e"}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Shared security group web with project staging', ''),
	('9289d608-6dbc-4f9e-a22a-2a10b7aae2d7', 0, 'quota', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', '{"port": 5000, "subnet": 100, "network": 100, "port_group": 100, "rbac_policy": 1000, "address_group": 1000, "security_group": 100, "security_group_rule": 10000}', '{"port": 5000, "subnet": 100, "network": 100, "port_group": 7, "rbac_policy": 1000, "address_group": 1000, "security_group": 100, "security_group_rule": 10000}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Changed quotas of project staging port group 100 7', ''),
	('0f03492c-e3ad-459b-a658-ea13b92d83fa', 0, 'network', '535fd574-b934-4165-803d-fa4ff558e153', '535fd574-b934-4165-803d-fa4ff558e153', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "535fd574-b934-4165-803d-fa4ff558e153", "mtu": 1442, "name": "", "tags": [], "shared": false, "status": "ACTIVE", "subnets": [], "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "admin_state_up": true, "revision_number": 1, "router:external": false, "vlan_transparent": false, "port_security_enabled": true}', '{"535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created network 535fd574', ''),
	('9ba0f712-5be8-4d1f-acfb-831a857057c2', 0, 'security_group', '40ac0609-864e-4d63-9e84-fe3324c2777d', '40ac0609-864e-4d63-9e84-fe3324c2777d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "name": "nodes", "tags": [], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "34898a3b-5787-4519-9e9b-b277e4759a0a", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "remote_address_group_id": null}, {"id": "dc6350fc-51bb-4105-8d91-cff7d4d5c489", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "remote_address_group_id": null}]}', '{"40ac0609-864e-4d63-9e84-fe3324c2777d": "nodes", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created security group nodes rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('68a97886-e465-43c4-b9f3-76b369a34311', 0, 'interface', 'fc1705d5-8775-4a75-b8b3-f314c209af12', 'fc1705d5-8775-4a75-b8b3-f314c209af12', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "fc1705d5-8775-4a75-b8b3-f314c209af12", "name": "node-1", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75", "ip_address": "10.2.0.40"}], "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "network_id": "535fd574-b934-4165-803d-fa4ff558e153", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "mac_address": "fa:16:3e:14:74:a8", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["40ac0609-864e-4d63-9e84-fe3324c2777d"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"40ac0609-864e-4d63-9e84-fe3324c2777d": "nodes", "535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "fc1705d5-8775-4a75-b8b3-f314c209af12": "node-1"}', 'Created interface node-1 fixed ips  10.2.0.40 security groups  nodes', ''),
	('6b5d7507-21df-4e84-a415-fdb54cbb4a8e', 0, 'cluster', 'b1730538-bd93-46ef-8425-544bff2aedd4', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "b1730538-bd93-46ef-8425-544bff2aedd4", "name": "prod-1", "nodes": ["fc1705d5-8775-4a75-b8b3-f314c209af12"], "created_at": "2026-12-30T07:43:43.788Z", "network_id": "535fd574-b934-4165-803d-fa4ff558e153", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43.788Z", "description": "", "revision_number": 1, "backend_port_mode": "range", "default_target_type": "instance", "backend_security_groups": [], "backend_traffic_port_ranges": "", "disable_restricted_sg_rules": false, "enable_backend_security_group": true, "enable_manage_backend_security_group_rules": false}', '{"535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "b1730538-bd93-46ef-8425-544bff2aedd4": "prod-1"}', 'Created cluster prod-1', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 0, 'manifest', 'Service shop/store', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"name": "Service shop/store", "content": "{\"kind\":\"Service\",\"metadata\":{\"name\":\"store\",\"namespace\":\"shop\",\"uid\":\"\",\"annotations\":{}},\"spec\":{\"type\":\"NodePort\",\"ports\":[{\"name\":\"\",\"protocol\":\"TCP\",\"port\":80,\"targetPort\":8080,\"nodePort\":30080}],\"ipFamilies\":[],\"loadBalancerSourceRanges\":[]}}", "cluster_id": "b1730538-bd93-46ef-8425-544bff2aedd4"}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created manifest Service shop/store', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 1, 'manifest', 'Ingress shop/store', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"name": "Ingress shop/store", "content": "{\"kind\":\"Ingress\",\"apiVersion\":\"networking.k8s.io/v1\",\"metadata\":{\"name\":\"store\",\"namespace\":\"shop\",\"annotations\":{}},\"spec\":{\"ingressClassName\":\"alb\",\"rules\":[{\"http\":{\"paths\":[{\"backend\":{\"service\":{\"name\":\"store\",\"port\":{\"number\":80}}}}]}}]}}", "cluster_id": "b1730538-bd93-46ef-8425-544bff2aedd4"}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created manifest Ingress shop/store', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 0, 'manifest', 'Service portcullis/partners', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"name": "Service portcullis/partners", "content": "{\"kind\":\"Service\",\"metadata\":{\"name\":\"partners\",\"namespace\":\"portcullis\",\"uid\":\"\",\"annotations\":{\"service.beta.kubernetes.io/aws-load-balancer-nlb-target-type\":\"instance\",\"service.beta.kubernetes.io/aws-load-balancer-ip-address-type\":\"ipv4\",\"portcullis/enable-backend-security-group\":\"true\"}},\"spec\":{\"loadBalancerClass\":\"service.k8s.aws/nlb\",\"loadBalancerSourceRanges\":[\"192.0.2.0/24\"],\"ipFamilies\":[],\"ports\":[{\"name\":\"\",\"protocol\":\"TCP\",\"port\":443,\"nodePort\":30443}]}}", "cluster_id": "b1730538-bd93-46ef-8425-544bff2aedd4"}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created manifest Service portcullis/partners', ''),
	('7b8d91a7-6d94-4a7f-be4b-faebd4f73e9e', 0, 'share', '91bd4981-df69-4bc7-af9c-216dc32ba54d', '03fcede9-7b73-4394-9019-01d8f6d135e2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "91bd4981-df69-4bc7-af9c-216dc32ba54d", "action": "access_as_shared", "object_id": "03fcede9-7b73-4394-9019-01d8f6d135e2", "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "object_type": "network", "target_tenant": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "target_project": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e"}', '{"03fcede9-7b73-4394-9019-01d8f6d135e2": "03fcede9", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Shared network 03fcede9 with project staging', ''),
	('2250c6e5-ddae-45ba-a0c1-3e93b1ac879e', 0, 'security_group', 'dda830b6-813e-4307-be94-df881717c392', 'dda830b6-813e-4307-be94-df881717c392', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "dda830b6-813e-4307-be94-df881717c392", "name": "preview", "tags": [], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "revision_number": 1, "security_group_rules": [{"id": "73f1ebaa-24df-4ca0-a016-5e31722a0db9", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "dda830b6-813e-4307-be94-df881717c392", "remote_address_group_id": null}, {"id": "b29eaa98-1662-4c37-8a28-8808c98192c9", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "dda830b6-813e-4307-be94-df881717c392", "remote_address_group_id": null}]}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "dda830b6-813e-4307-be94-df881717c392": "preview"}', 'Created security group preview rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('9cd423ac-55f8-45d3-8076-8d4880d18a14', 0, 'rule', 'de26ac82-a882-4a66-9617-5c47e2df15e9', 'dda830b6-813e-4307-be94-df881717c392', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "de26ac82-a882-4a66-9617-5c47e2df15e9", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "port_group_id": "3fd3559e-85e2-4de1-bdd6-a1f2d504310d", "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": "ab6aa380-531d-406a-a0be-cfb7f873a4ca", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "dda830b6-813e-4307-be94-df881717c392", "remote_address_group_id": null}', '{"3fd3559e-85e2-4de1-bdd6-a1f2d504310d": "web-ports", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "dda830b6-813e-4307-be94-df881717c392": "preview"}', 'Added a rule to security group preview rule  Allow TCP on port group web-ports from group web over IPv4', ''),
	('f347264e-3bd2-419c-8079-2e353b1f1124', 0, 'subnet', '5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75', '535fd574-b934-4165-803d-fa4ff558e153', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75", "cidr": "10.2.0.0/24", "name": "", "tags": [], "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "gateway_ip": "10.2.0.1", "ip_version": 4, "network_id": "535fd574-b934-4165-803d-fa4ff558e153", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "", "enable_dhcp": true, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [{"end": "10.2.0.254", "start": "10.2.0.2"}], "ipv6_address_mode": null}', '{"535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created subnet 10.2.0.0/24 cidr  10.2.0.0/24', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 0, 'adoption', 'ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"host": null, "name": "wiki", "notes": ["The first stateful ACL on office turns on connection tracking for all of its ports, which can break asymmetric routes"], "switch": "office", "addresses": ["52:54:00:00:00:13 10.7.0.11"], "interface_id": "ea9cdb7c-4295-4576-bca3-ed19d0d55e2a"}', '{"cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "ea9cdb7c-4295-4576-bca3-ed19d0d55e2a": "wiki"}', 'Adopted port wiki of switch office addresses  52:54:00:00:00:13 10.7.0.11', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 1, 'network', 'd27570b1-cd30-436c-8ac5-313ebb6e0de8', 'd27570b1-cd30-436c-8ac5-313ebb6e0de8', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "d27570b1-cd30-436c-8ac5-313ebb6e0de8", "mtu": 1442, "name": "office", "tags": [], "shared": false, "status": "ACTIVE", "subnets": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "Stands for a logical switch that Portcullis did not make", "admin_state_up": true, "revision_number": 1, "router:external": false, "vlan_transparent": false, "port_security_enabled": true}', '{"cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "d27570b1-cd30-436c-8ac5-313ebb6e0de8": "office"}', 'Created network office description  Stands for a logical switch that Portcullis did not make', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 2, 'subnet', 'c3146919-6696-4c5a-946d-055eee09f24a', 'd27570b1-cd30-436c-8ac5-313ebb6e0de8', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "c3146919-6696-4c5a-946d-055eee09f24a", "cidr": "10.7.0.0/24", "name": "", "tags": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "gateway_ip": null, "ip_version": 4, "network_id": "d27570b1-cd30-436c-8ac5-313ebb6e0de8", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "", "enable_dhcp": false, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [], "ipv6_address_mode": null}', '{"cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "d27570b1-cd30-436c-8ac5-313ebb6e0de8": "office"}', 'Created subnet 10.7.0.0/24 cidr  10.7.0.0/24', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 3, 'interface', 'ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "ea9cdb7c-4295-4576-bca3-ed19d0d55e2a", "name": "wiki", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "c3146919-6696-4c5a-946d-055eee09f24a", "ip_address": "10.7.0.11"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "network_id": "d27570b1-cd30-436c-8ac5-313ebb6e0de8", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "", "mac_address": "52:54:00:00:00:13", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "d27570b1-cd30-436c-8ac5-313ebb6e0de8": "office", "ea9cdb7c-4295-4576-bca3-ed19d0d55e2a": "wiki"}', 'Created interface wiki fixed ips  10.7.0.11 security groups  web', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 2, 'security_group', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "name": "k8s-shop-store-cabfd98de1", "tags": ["elbv2.k8s.aws/cluster=prod-1", "ingress.k8s.aws/resource=ManagedLBSecurityGroup", "ingress.k8s.aws/stack=shop/store"], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:43Z", "description": "Frontend of load balancer shop/store", "revision_number": 1, "security_group_rules": [{"id": "5463abf7-a8ac-4306-9b67-e5047d14fca8", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "remote_address_group_id": null}, {"id": "ef9fe906-ede7-4e75-863f-5a2099acfa78", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:43Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "remote_address_group_id": null}]}', '{"10db39cd-7a9b-4a7a-b56b-a9179750d0ef": "k8s-shop-store-cabfd98de1", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created security group k8s-shop-store-cabfd98de1 description  Frontend of load balancer shop/store rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 3, 'security_group', 'e231165e-36ef-4ce4-898b-c8a79fd10071', 'e231165e-36ef-4ce4-898b-c8a79fd10071', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "name": "k8s-prod-1-traffic-f766d3e2cc", "tags": ["elbv2.k8s.aws/cluster=prod-1", "elbv2.k8s.aws/resource=backend-sg", "elbv2.k8s.aws/type=backend"], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "Marks the traffic of the load balancers of cluster prod-1", "revision_number": 1, "security_group_rules": [{"id": "6067121f-a847-41bf-aba1-087a9dd8a862", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "remote_address_group_id": null}, {"id": "596c4bc1-c108-47b4-9765-7f126f756b20", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "remote_address_group_id": null}]}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Created security group k8s-prod-1-traffic-f766d3e2cc description  Marks the traffic of the load balancers of cluster prod-1 rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 4, 'interface', 'd1843171-6c51-4c74-b690-3673705d007d', 'd1843171-6c51-4c74-b690-3673705d007d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "d1843171-6c51-4c74-b690-3673705d007d", "name": "lb-shop-store", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75", "ip_address": "10.2.0.77"}], "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "network_id": "535fd574-b934-4165-803d-fa4ff558e153", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "Load balancer of cluster prod-1", "mac_address": "fa:16:3e:2f:64:ab", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "e231165e-36ef-4ce4-898b-c8a79fd10071"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"10db39cd-7a9b-4a7a-b56b-a9179750d0ef": "k8s-shop-store-cabfd98de1", "535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "d1843171-6c51-4c74-b690-3673705d007d": "lb-shop-store", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Created interface lb-shop-store fixed ips  10.2.0.77 security groups  k8s-shop-store-cabfd98de1, k8s-prod-1-traffic-f766d3e2cc description  Load balancer of cluster prod-1', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 5, 'balancer', '0d4f36b8-5ada-4439-850a-0dcfd3159fe8', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"name": "shop/store", "type": "alb", "sources": ["0.0.0.0/0"], "listeners": [{"port": 80, "protocol": "tcp"}], "manifests": ["Ingress shop/store"], "cluster_id": "b1730538-bd93-46ef-8425-544bff2aedd4", "backend_groups": ["e231165e-36ef-4ce4-898b-c8a79fd10071"], "frontend_groups": ["10db39cd-7a9b-4a7a-b56b-a9179750d0ef"], "generated_frontend": true}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created load balancer shop/store', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 6, 'rule', '44da5049-9703-4b9a-9803-a9944744ae45', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "44da5049-9703-4b9a-9803-a9944744ae45", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": 80, "port_range_min": 80, "normalized_cidr": "0.0.0.0/0", "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": "0.0.0.0/0", "security_group_id": "10db39cd-7a9b-4a7a-b56b-a9179750d0ef", "remote_address_group_id": null}', '{"10db39cd-7a9b-4a7a-b56b-a9179750d0ef": "k8s-shop-store-cabfd98de1", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Added a rule to security group k8s-shop-store-cabfd98de1 rule  Allow TCP 80 from anywhere over IPv4', ''),
	('f62356ef-2aed-4799-8af0-6371df6a76a3', 7, 'rule', 'a4215ec4-eb39-4b08-8211-ad930ef6e12c', '40ac0609-864e-4d63-9e84-fe3324c2777d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "a4215ec4-eb39-4b08-8211-ad930ef6e12c", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "elbv2.k8s.aws/targetGroupBinding=shared", "port_group_id": null, "port_range_max": 30080, "port_range_min": 30080, "normalized_cidr": null, "remote_group_id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "remote_address_group_id": null}', '{"40ac0609-864e-4d63-9e84-fe3324c2777d": "nodes", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Added a rule to security group nodes rule  Allow TCP 30080 from group k8s-prod-1-traffic-f766d3e2cc over IPv4 description  elbv2.k8s.aws/targetGroupBinding=shared', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 1, 'security_group', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "name": "k8s-portcull-partners-3e95d7e033", "tags": ["elbv2.k8s.aws/cluster=prod-1", "service.k8s.aws/resource=ManagedLBSecurityGroup", "service.k8s.aws/stack=portcullis/partners"], "shared": false, "stateful": true, "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "Frontend of load balancer portcullis/partners", "revision_number": 1, "security_group_rules": [{"id": "54db2338-d6ed-4c9c-8d45-31605b471114", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "remote_address_group_id": null}, {"id": "b4a88bed-d969-4d8d-b933-d8e2e0a7b2c1", "tags": [], "protocol": null, "direction": "egress", "ethertype": "IPv6", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": null, "port_range_min": null, "normalized_cidr": null, "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "remote_address_group_id": null}]}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc": "k8s-portcull-partners-3e95d7e033"}', 'Created security group k8s-portcull-partners-3e95d7e033 description  Frontend of load balancer portcullis/partners rules  Allow all traffic to anywhere over IPv4, Allow all traffic to anywhere over IPv6', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 2, 'interface', 'a31c5dc0-4561-4e77-be65-ea6456b60853', 'a31c5dc0-4561-4e77-be65-ea6456b60853', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "a31c5dc0-4561-4e77-be65-ea6456b60853", "name": "lb-portcullis-partners", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75", "ip_address": "10.2.0.81"}], "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "network_id": "535fd574-b934-4165-803d-fa4ff558e153", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "Load balancer of cluster prod-1", "mac_address": "fa:16:3e:bb:95:2c", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "e231165e-36ef-4ce4-898b-c8a79fd10071"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"535fd574-b934-4165-803d-fa4ff558e153": "535fd574", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "a31c5dc0-4561-4e77-be65-ea6456b60853": "lb-portcullis-partners", "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc": "k8s-portcull-partners-3e95d7e033", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Created interface lb-portcullis-partners fixed ips  10.2.0.81 security groups  k8s-portcull-partners-3e95d7e033, k8s-prod-1-traffic-f766d3e2cc description  Load balancer of cluster prod-1', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 3, 'balancer', '5267b7a1-9b53-42b7-a55c-2388472a4826', 'b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"name": "portcullis/partners", "type": "nlb", "sources": ["192.0.2.0/24"], "listeners": [{"port": 443, "protocol": "tcp"}], "manifests": ["Service portcullis/partners"], "cluster_id": "b1730538-bd93-46ef-8425-544bff2aedd4", "backend_groups": ["e231165e-36ef-4ce4-898b-c8a79fd10071"], "frontend_groups": ["be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc"], "generated_frontend": true}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging"}', 'Created load balancer portcullis/partners', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 4, 'rule', 'c431512e-8f88-412e-afed-e851d6ed8f0a', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "c431512e-8f88-412e-afed-e851d6ed8f0a", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "", "port_group_id": null, "port_range_max": 443, "port_range_min": 443, "normalized_cidr": "192.0.2.0/24", "remote_group_id": null, "revision_number": 0, "remote_ip_prefix": "192.0.2.0/24", "security_group_id": "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc", "remote_address_group_id": null}', '{"8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc": "k8s-portcull-partners-3e95d7e033"}', 'Added a rule to security group k8s-portcull-partners-3e95d7e033 rule  Allow TCP 443 from 192.0.2.0/24', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 5, 'rule', '55c3f2a7-ccb1-49bd-a7e4-c46d991ee483', '40ac0609-864e-4d63-9e84-fe3324c2777d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', NULL, '{"id": "55c3f2a7-ccb1-49bd-a7e4-c46d991ee483", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "elbv2.k8s.aws/targetGroupBinding=shared", "port_group_id": null, "port_range_max": 30443, "port_range_min": 30080, "normalized_cidr": null, "remote_group_id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "remote_address_group_id": null}', '{"40ac0609-864e-4d63-9e84-fe3324c2777d": "nodes", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Added a rule to security group nodes rule  Allow TCP 30080-30443 from group k8s-prod-1-traffic-f766d3e2cc over IPv4 description  elbv2.k8s.aws/targetGroupBinding=shared', ''),
	('a0b6760c-e47a-4ede-a133-25e8f348394c', 6, 'rule', 'a4215ec4-eb39-4b08-8211-ad930ef6e12c', '40ac0609-864e-4d63-9e84-fe3324c2777d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{}', '{"id": "a4215ec4-eb39-4b08-8211-ad930ef6e12c", "tags": [], "protocol": "tcp", "direction": "ingress", "ethertype": "IPv4", "tenant_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "created_at": "2026-12-30T07:43:44Z", "expires_at": null, "managed_by": "b1730538-bd93-46ef-8425-544bff2aedd4", "project_id": "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e", "updated_at": "2026-12-30T07:43:44Z", "description": "elbv2.k8s.aws/targetGroupBinding=shared", "port_group_id": null, "port_range_max": 30080, "port_range_min": 30080, "normalized_cidr": null, "remote_group_id": "e231165e-36ef-4ce4-898b-c8a79fd10071", "revision_number": 0, "remote_ip_prefix": null, "security_group_id": "40ac0609-864e-4d63-9e84-fe3324c2777d", "remote_address_group_id": null}', NULL, '{"40ac0609-864e-4d63-9e84-fe3324c2777d": "nodes", "8cc574ae-dd27-4f9d-9515-8ea37e2ca77e": "staging", "e231165e-36ef-4ce4-898b-c8a79fd10071": "k8s-prod-1-traffic-f766d3e2cc"}', 'Removed a rule from security group nodes rule Allow TCP 30080 from group k8s-prod-1-traffic-f766d3e2cc over IPv4  description elbv2.k8s.aws/targetGroupBinding=shared ', ''),
	('63a3388e-6e10-40f7-bc03-676d7aaad1cd', 0, 'guardrail', '47ac8188-da3b-4be6-8a0e-b4409b34e1c7', '47ac8188-da3b-4be6-8a0e-b4409b34e1c7', NULL, '{}', NULL, '{"id": "47ac8188-da3b-4be6-8a0e-b4409b34e1c7", "mode": "never", "name": "no-telnet", "text": "Never TCP 23 from the internet to any interface", "action": "warn", "remote": ["internet"], "services": ["tcp/23"], "direction": "ingress", "project_id": null, "description": "", "security_group": null, "revision_number": 1}', '{"47ac8188-da3b-4be6-8a0e-b4409b34e1c7": "no-telnet"}', 'Created guardrail no-telnet: Never TCP 23 from the internet to any interface', ''),
	('bbbb29aa-8ee7-4d4d-a8af-e39250781550', 0, 'guardrail', 'e7806cb1-a4a8-4d5d-97f6-9a0d83b7ccbd', 'e7806cb1-a4a8-4d5d-97f6-9a0d83b7ccbd', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "e7806cb1-a4a8-4d5d-97f6-9a0d83b7ccbd", "mode": "never", "name": "db-is-private", "text": "Never TCP 22 from the internet to members of group db", "action": "refuse", "remote": ["internet"], "services": ["tcp/22"], "direction": "ingress", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "description": "", "security_group": "db", "revision_number": 1}', '{"cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop", "e7806cb1-a4a8-4d5d-97f6-9a0d83b7ccbd": "db-is-private"}', 'Created guardrail db-is-private: Never TCP 22 from the internet to members of group db', ''),
	('1b4245ba-9b37-419d-b501-bc1dcbeef5b9', 0, 'host', 'e480635d-4c60-4fcb-b138-9b335a74f743', 'e480635d-4c60-4fcb-b138-9b335a74f743', NULL, '{}', NULL, '{"id": "e480635d-4c60-4fcb-b138-9b335a74f743", "name": "rack-1", "mappings": [], "created_at": "2026-12-30T07:43:44.356Z", "description": "", "token_issued_at": "2026-12-30T07:43:44.355Z"}', '{"e480635d-4c60-4fcb-b138-9b335a74f743": "rack-1"}', 'Created host rack-1', ''),
	('b725bc6d-223c-484a-8f81-fddc203ffceb', 0, 'rack_switch', 'e480635d-4c60-4fcb-b138-9b335a74f743', 'e480635d-4c60-4fcb-b138-9b335a74f743', NULL, '{}', NULL, '{"name": "rack-1", "budget": 8, "entries": 0, "vlan_max": 1999, "vlan_min": 1000}', '{"e480635d-4c60-4fcb-b138-9b335a74f743": "rack-1"}', 'Created rack switch rack-1', ''),
	('4dba81ba-1cba-4861-a658-cfe04a06106c', 0, 'wiring', 'compute-1', 'compute-1', NULL, '{}', '{"name": "compute-1", "vepa": false, "rack_switch": null, "rack_physnet": null, "sriov_physnets": []}', '{"name": "compute-1", "vepa": false, "rack_switch": null, "rack_physnet": null, "sriov_physnets": ["fabric"]}', '{"compute-1": "compute-1"}', 'Changed wiring of host compute-1 sriov physnets  fabric', ''),
	('14296ab0-0359-47bd-b7d4-e5c67d8204a0', 0, 'port_security', '5cc62e23-ada2-4dc9-8853-ea2fb7f23de2', '5cc62e23-ada2-4dc9-8853-ea2fb7f23de2', NULL, '{}', NULL, '{"id": "5cc62e23-ada2-4dc9-8853-ea2fb7f23de2", "host": {"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1"}, "name": "absent", "manifest": {"kind": "PortSecurity", "spec": {"acl": {"egress": [], "ingress": []}, "tap": "tap-absent", "bridge": "br-vms", "allowIcmp": true, "allowedIp6": [], "allowedIps": ["10.1.0.50/32"], "allowedMac": "52:54:00:00:01:01", "addressPairs": [], "defaultEgress": "allow", "defaultIngress": "drop", "dhcpClientOnly": false}, "metadata": {"name": "absent"}, "apiVersion": "pivirt.hu/v1"}, "revision_number": 1}', '{"5cc62e23-ada2-4dc9-8853-ea2fb7f23de2": "absent"}', 'Created PortSecurity absent', ''),
	('c276e44a-23d7-4d5c-abd3-9547f1b27e60', 0, 'application_credential', '38c737a9-b912-4fba-9274-6b53edeeca65', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "38c737a9-b912-4fba-9274-6b53edeeca65", "name": "pipeline", "role": "member", "expired": false, "user_id": "6652b4f6-f4e5-4e96-a29d-345906d7742a", "user_name": "shop-member", "created_at": "2026-12-30T07:43:44.858Z", "expires_at": "2099-01-01T00:00:00.000Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "description": "", "last_used_at": null, "project_name": "shop"}', '{"6652b4f6-f4e5-4e96-a29d-345906d7742a": "shop-member", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created application credential pipeline expires  2099-01-01T00:00:00.000Z', ''),
	('63154a35-97de-4d39-88b4-978073f7fc4d', 0, 'user', '20bee666-d525-452a-b9e5-1c412f320559', '20bee666-d525-452a-b9e5-1c412f320559', NULL, '{}', NULL, '{"id": "20bee666-d525-452a-b9e5-1c412f320559", "name": "auditor", "email": "", "enabled": true, "description": "", "signs_in_with": null, "last_sign_in_at": null, "default_project_id": null}', '{"20bee666-d525-452a-b9e5-1c412f320559": "auditor"}', 'Created user auditor', ''),
	('63154a35-97de-4d39-88b4-978073f7fc4d', 1, 'role_assignment', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5/20bee666-d525-452a-b9e5-1c412f320559/reader', '20bee666-d525-452a-b9e5-1c412f320559', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"role": "reader", "user_id": "20bee666-d525-452a-b9e5-1c412f320559", "from_oidc": true, "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5"}', '{"20bee666-d525-452a-b9e5-1c412f320559": "auditor", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Gave auditor role reader in project shop', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 4, 'adoption', '3c959d97-1b12-42fd-9299-be9d631cd735', '3c959d97-1b12-42fd-9299-be9d631cd735', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"host": "compute-1", "name": "tap-archive", "notes": [], "switch": "br-old", "addresses": [], "interface_id": "3c959d97-1b12-42fd-9299-be9d631cd735"}', '{"3c959d97-1b12-42fd-9299-be9d631cd735": "tap-archive", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Adopted port tap-archive of bridge br-old on compute-1', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 5, 'network', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "4a132fff-856a-470d-89e2-bbbd3e97ccc0", "mtu": 1442, "name": "br-old", "tags": [], "shared": false, "status": "ACTIVE", "subnets": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "Stands for a bridge that Portcullis did not make", "admin_state_up": true, "revision_number": 1, "router:external": false, "vlan_transparent": false, "port_security_enabled": true}', '{"4a132fff-856a-470d-89e2-bbbd3e97ccc0": "br-old", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created network br-old description  Stands for a bridge that Portcullis did not make', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 6, 'host', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, '{}', '{"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1", "mappings": [{"bridge": "br-vms", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7"}], "created_at": "2026-12-30T07:43:42.445Z", "description": "", "token_issued_at": "2026-12-30T07:43:42.444Z"}', '{"id": "cf24730a-9d95-41c6-bdb5-24ff5e05aae5", "name": "compute-1", "mappings": [{"bridge": "br-old", "network_id": "4a132fff-856a-470d-89e2-bbbd3e97ccc0"}, {"bridge": "br-vms", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7"}], "created_at": "2026-12-30T07:43:42.445Z", "description": "", "token_issued_at": "2026-12-30T07:43:42.444Z"}', '{"cf24730a-9d95-41c6-bdb5-24ff5e05aae5": "compute-1"}', 'Changed host compute-1 mappings  bridge br-old network 4a132fff-856a-470d-89e2-bbbd3e97ccc0', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 7, 'subnet', 'ac1c316b-a8a7-4815-b358-3c7a6a895f7b', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "ac1c316b-a8a7-4815-b358-3c7a6a895f7b", "cidr": "10.8.0.0/24", "name": "", "tags": [], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "gateway_ip": null, "ip_version": 4, "network_id": "4a132fff-856a-470d-89e2-bbbd3e97ccc0", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "", "enable_dhcp": false, "host_routes": [], "ipv6_ra_mode": null, "service_types": [], "subnetpool_id": null, "dns_nameservers": [], "revision_number": 1, "allocation_pools": [], "ipv6_address_mode": null}', '{"4a132fff-856a-470d-89e2-bbbd3e97ccc0": "br-old", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created subnet 10.8.0.0/24 cidr  10.8.0.0/24', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 8, 'interface', '3c959d97-1b12-42fd-9299-be9d631cd735', '3c959d97-1b12-42fd-9299-be9d631cd735', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', NULL, '{"id": "3c959d97-1b12-42fd-9299-be9d631cd735", "name": "tap-archive", "tags": [], "status": "DOWN", "device_id": "", "fixed_ips": [{"subnet_id": "ac1c316b-a8a7-4815-b358-3c7a6a895f7b", "ip_address": "10.8.0.11"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:52Z", "network_id": "4a132fff-856a-470d-89e2-bbbd3e97ccc0", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:52Z", "description": "", "mac_address": "52:54:00:00:00:19", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', '{"3c959d97-1b12-42fd-9299-be9d631cd735": "tap-archive", "4a132fff-856a-470d-89e2-bbbd3e97ccc0": "br-old", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Created interface tap-archive fixed ips  10.8.0.11 security groups  web', ''),
	('c95c2281-575c-40a9-9f4d-9077568de7d4', 9, 'binding', '3c959d97-1b12-42fd-9299-be9d631cd735', '3c959d97-1b12-42fd-9299-be9d631cd735', NULL, '{}', '{"host": "", "name": "tap-archive", "drivers": [], "profile": {}, "vif_type": "unbound"}', '{"host": "compute-1", "name": "tap-archive", "drivers": ["openvswitch"], "profile": {}, "vif_type": "ovs"}', '{"3c959d97-1b12-42fd-9299-be9d631cd735": "tap-archive"}', 'Changed binding of interface tap-archive host  compute-1 vif type unbound ovs drivers  openvswitch', ''),
	('64925c7f-e96c-43a7-b383-34ffad2d1274', 0, 'interface', '1e585e88-283c-4f4d-aae0-96163e373764', '1e585e88-283c-4f4d-aae0-96163e373764', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{}', '{"id": "1e585e88-283c-4f4d-aae0-96163e373764", "name": "retired", "tags": [], "status": "ACTIVE", "device_id": "", "fixed_ips": [{"subnet_id": "7ac132e0-d397-48a0-ab91-c732b85c3c9e", "ip_address": "10.1.0.14"}], "tenant_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "created_at": "2026-12-30T07:43:43Z", "network_id": "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7", "project_id": "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5", "updated_at": "2026-12-30T07:43:43Z", "description": "", "mac_address": "52:54:00:00:00:18", "device_owner": "", "admin_state_up": true, "extra_dhcp_opts": [], "revision_number": 1, "security_groups": ["ab6aa380-531d-406a-a0be-cfb7f873a4ca"], "binding:vnic_type": "normal", "allowed_address_pairs": [], "port_security_enabled": true}', NULL, '{"1e585e88-283c-4f4d-aae0-96163e373764": "retired", "5e065c47-84b3-45f8-ac85-8fc0cf0da9e7": "5e065c47", "ab6aa380-531d-406a-a0be-cfb7f873a4ca": "web", "cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5": "shop"}', 'Deleted interface retired fixed ips 10.1.0.14  security groups web ', '');
INSERT INTO public.address_group_rbacs VALUES
	('18ada134-ab4f-4a9a-bf0c-91447a1c5304', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '*', 'access_as_shared', false, '13503ae0-e139-42b5-b246-f7ca905f2921');
INSERT INTO public.address_groups VALUES
	('13503ae0-e139-42b5-b246-f7ca905f2921', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'offices', '', '{}', 1, '2026-12-30 07:43:40.966+00', '2026-12-30 07:43:40.966+00', '{10.0.0.10/32,203.0.113.0/24,2001:db8::/32}');
INSERT INTO public.address_pairs VALUES
	('d003eebb-ebf5-4c94-a5cb-519437c195a0', '52:54:00:00:00:11', '10.0.0.100', 0);
INSERT INTO public.adoptions VALUES
	('ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', '', 'aad2f0ae-b12b-4b78-a431-e73166c045fa', 'wiki', 'c084e426-deb5-4d88-8dd2-3108fcd5dba8', 'office', '{"52:54:00:00:00:13 10.7.0.11"}', '{52:54:00:00:00:13}'),
	('3c959d97-1b12-42fd-9299-be9d631cd735', 'compute-1', 'iface-id:archive', 'tap-archive', 'br-old', 'br-old', '{}', '{}');
INSERT INTO public.agent_reports VALUES
	('cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, false, '2026-12-30 07:43:53.47+00', 46, NULL, '16b461ec4f57e3ddbdff24ee177cb139', '{"bridges": [{"name": "br-int", "taps": [{"name": "br-int", "ifaceId": null, "obstacle": "Its type is internal, not a guest''s."}, {"name": "tap-client", "ifaceId": "73970fec-4bcc-43e6-9d46-a3c76e965c9a", "obstacle": "It is one of OVN''s ports."}, {"name": "tap-db", "ifaceId": "9ed52d99-60cf-422c-99fe-aa67f42d0bf5", "obstacle": "It is one of OVN''s ports."}, {"name": "tap-desk", "ifaceId": "desk", "obstacle": "It is one of OVN''s ports."}, {"name": "tap-web", "ifaceId": "d003eebb-ebf5-4c94-a5cb-519437c195a0", "obstacle": "It is one of OVN''s ports."}, {"name": "tap-wiki", "ifaceId": "wiki", "obstacle": "It is one of OVN''s ports."}], "warnings": []}, {"name": "br-old", "taps": [{"name": "br-old", "ifaceId": null, "obstacle": "Its type is internal, not a guest''s."}, {"name": "tap-archive", "ifaceId": "archive"}, {"name": "tap-console", "ifaceId": "console"}], "warnings": ["br-old is not in secure fail mode, so its ports are open from a restart of Open vSwitch until the flows are restored. Mend that with: ovs-vsctl set-fail-mode br-old secure"]}, {"name": "br-vms", "taps": [{"name": "br-vms", "ifaceId": null, "obstacle": "Its type is internal, not a guest''s."}, {"name": "tap-app", "ifaceId": "a3551a96-7d43-4fbd-bd44-e65a49e03e1b"}, {"name": "tap-bare", "ifaceId": "bare"}, {"name": "tap-pinned", "ifaceId": "pinned"}, {"name": "tap-retired", "ifaceId": "1e585e88-283c-4f4d-aae0-96163e373764"}], "warnings": []}], "objects": {"3c959d97-1b12-42fd-9299-be9d631cd735": {"tap": "tap-archive", "state": "enforced", "cookie": "0x5053c004df878b21", "version": "4f7dff9dbb38365dd157e4f38d69c948", "flowCount": 42}, "5cc62e23-ada2-4dc9-8853-ea2fb7f23de2": {"tap": "tap-absent", "state": "waiting", "cookie": "0x5053c003a3a97f81", "reason": "tap-absent is not on br-vms yet.", "version": "341592488295c93ae0399d15a80dffc5", "flowCount": 2}, "a3551a96-7d43-4fbd-bd44-e65a49e03e1b": {"tap": "tap-app", "state": "enforced", "cookie": "0x5053c002351078f2", "version": "e637e58dd064787f1697f72d21b72c3c", "flowCount": 42}}, "shutTaps": [{"tap": "tap-retired", "name": "1e585e88-283c-4f4d-aae0-96163e373764", "bridge": "br-vms"}], "localPins": [{"tap": "tap-pinned", "name": "pinned", "bridge": "br-vms"}], "agentVersion": "0.1.0"}', '{}', '1798616604.281872/base/16384/16403');
INSERT INTO public.application_credentials VALUES
	('38c737a9-b912-4fba-9274-6b53edeeca65', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'pipeline', '', 'scrypt$32768$8$3$f1b84b82d3457deaee2c2eb4cd80867d$78502a924539a7dac8ac9104d2acd0827ac98b1a15e09f4724da6781e96fca9a', 'member', '2026-12-30 07:43:44.858+00', '2099-01-01 00:00:00+00', NULL);
INSERT INTO public.backend_needs VALUES
	('4735594800d5780ed845a92a083e808c', 'b1730538-bd93-46ef-8425-544bff2aedd4', 'Ingress shop/store', 'shop/store', 'traffic', 'e231165e-36ef-4ce4-898b-c8a79fd10071', 'nodes', 'tcp', 4, 30080),
	('c477c4ef4f5ebfc43b7b1e696d3226d6', 'b1730538-bd93-46ef-8425-544bff2aedd4', 'Service portcullis/partners', 'portcullis/partners', 'traffic', 'e231165e-36ef-4ce4-898b-c8a79fd10071', 'nodes', 'tcp', 4, 30443);
INSERT INTO public.balancers VALUES
	('0d4f36b8-5ada-4439-850a-0dcfd3159fe8', 'b1730538-bd93-46ef-8425-544bff2aedd4', 'Ingress shop/store', 'shop/store', 'd1843171-6c51-4c74-b690-3673705d007d', '{"type":"alb","manifests":["Ingress shop/store"],"listeners":[{"protocol":"tcp","port":80}],"sources":["0.0.0.0/0"],"frontend_groups":["10db39cd-7a9b-4a7a-b56b-a9179750d0ef"],"generated_frontend":true,"backend_groups":["e231165e-36ef-4ce4-898b-c8a79fd10071"]}'),
	('5267b7a1-9b53-42b7-a55c-2388472a4826', 'b1730538-bd93-46ef-8425-544bff2aedd4', 'Service portcullis/partners', 'portcullis/partners', 'a31c5dc0-4561-4e77-be65-ea6456b60853', '{"type":"nlb","manifests":["Service portcullis/partners"],"listeners":[{"protocol":"tcp","port":443}],"sources":["192.0.2.0/24"],"frontend_groups":["be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc"],"generated_frontend":true,"backend_groups":["e231165e-36ef-4ce4-898b-c8a79fd10071"]}');
INSERT INTO public.bindings VALUES
	('a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'ovs', '{"bridge_name": "br-vms", "port_filter": true, "connectivity": "l2"}', '[{"driver": "openvswitch", "segment": {"id": null, "type": "geneve", "physnet": null}}]', '[{"kind": "declined", "above": [], "driver": "tor", "objection": {"reason": "the host is not cabled to a rack switch"}}, {"kind": "declined", "above": [], "driver": "ovn", "objection": {"reason": "the host is no OVN chassis", "remedy": "Name a chassis''s hostname. Chassis are known only with --ovn-sb."}}, {"kind": "candidate", "levels": [{"driver": "openvswitch", "segment": {"id": null, "type": "geneve", "physnet": null}}], "verdicts": [{"mode": "one", "isMet": true, "answers": [{"driver": "openvswitch"}], "extension": "security-group"}, {"mode": "none", "isMet": true, "answers": [], "extension": "vlan-transparent"}, {"mode": "one", "isMet": true, "answers": [{"driver": "openvswitch"}], "extension": "port-security"}]}]', false, 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, NULL, 0, false),
	('3c959d97-1b12-42fd-9299-be9d631cd735', 'ovs', '{"bridge_name": "br-old", "port_filter": true, "connectivity": "l2"}', '[{"driver": "openvswitch", "segment": {"id": null, "type": "geneve", "physnet": null}}]', '[{"kind": "candidate", "levels": [{"driver": "openvswitch", "segment": {"id": null, "type": "geneve", "physnet": null}}], "verdicts": [{"mode": "one", "isMet": true, "answers": [{"driver": "openvswitch"}], "extension": "security-group"}, {"mode": "none", "isMet": true, "answers": [], "extension": "vlan-transparent"}, {"mode": "one", "isMet": true, "answers": [{"driver": "openvswitch"}], "extension": "port-security"}]}]', false, 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', NULL, NULL, 0, false);
INSERT INTO public.bridge_mappings VALUES
	('cf24730a-9d95-41c6-bdb5-24ff5e05aae5', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', 'br-vms'),
	('cf24730a-9d95-41c6-bdb5-24ff5e05aae5', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', 'br-old');
INSERT INTO public.browser_sessions VALUES
	('baf59954-385b-405a-8a02-f02dbc75d0b6', '9d56855ce081bf33acd9e58a5d2dea95ef403c2ed0eec17f99bf513ea885143f', '20bee666-d525-452a-b9e5-1c412f320559', 0, 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'oidc', '127.0.0.1', 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.8078.159 Safari/537.36', '2026-12-30 07:43:47.634+00', '2026-12-30 19:43:47.632+00');
INSERT INTO public.cluster_manifests VALUES
	('b1730538-bd93-46ef-8425-544bff2aedd4', 'Service shop/store', NULL, '{shop/store}', '{"kind":"Service","metadata":{"name":"store","namespace":"shop","uid":"","annotations":{}},"spec":{"type":"NodePort","ports":[{"name":"","protocol":"TCP","port":80,"targetPort":8080,"nodePort":30080}],"ipFamilies":[],"loadBalancerSourceRanges":[]}}', NULL),
	('b1730538-bd93-46ef-8425-544bff2aedd4', 'Ingress shop/store', 'Ingress shop/store', '{shop/store}', '{"kind":"Ingress","apiVersion":"networking.k8s.io/v1","metadata":{"name":"store","namespace":"shop","annotations":{}},"spec":{"ingressClassName":"alb","rules":[{"http":{"paths":[{"backend":{"service":{"name":"store","port":{"number":80}}}}]}}]}}', NULL),
	('b1730538-bd93-46ef-8425-544bff2aedd4', 'Service portcullis/partners', 'Service portcullis/partners', '{portcullis/partners}', '{"kind":"Service","metadata":{"name":"partners","namespace":"portcullis","uid":"","annotations":{"service.beta.kubernetes.io/aws-load-balancer-nlb-target-type":"instance","service.beta.kubernetes.io/aws-load-balancer-ip-address-type":"ipv4","portcullis/enable-backend-security-group":"true"}},"spec":{"loadBalancerClass":"service.k8s.aws/nlb","loadBalancerSourceRanges":["192.0.2.0/24"],"ipFamilies":[],"ports":[{"name":"","protocol":"TCP","port":443,"nodePort":30443}]}}', '{"name":"partners","listeners":[{"protocol":"tcp","port":443,"node_port":30443}],"health_port":null,"sources":["192.0.2.0/24"],"security_groups":[],"enable_backend_security_group":true}');
INSERT INTO public.cluster_nodes VALUES
	('b1730538-bd93-46ef-8425-544bff2aedd4', 'fc1705d5-8775-4a75-b8b3-f314c209af12');
INSERT INTO public.clusters VALUES
	('b1730538-bd93-46ef-8425-544bff2aedd4', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'prod-1', '', 1, '2026-12-30 07:43:43.788+00', '2026-12-30 07:43:43.788+00', '535fd574-b934-4165-803d-fa4ff558e153', true, '{}', false, 'range', '', 'instance', '{40ac0609-864e-4d63-9e84-fe3324c2777d}');
INSERT INTO public.combinations VALUES
	('9b812ef33822444b071df17b71b0166c', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{2324a9c8-aefb-40c6-bac2-ded8be707cb4}', 1),
	('9f36a8e3658fe4f2013a24e23491fad3', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{a67bc52a-1543-4543-83c0-59692a01faf0}', 1),
	('a627da39f44b598504e02aa917e8a513', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{40ac0609-864e-4d63-9e84-fe3324c2777d}', 1),
	('fd95db98d051030984a969f76c1efc8d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{10db39cd-7a9b-4a7a-b56b-a9179750d0ef,e231165e-36ef-4ce4-898b-c8a79fd10071}', 1),
	('521661a64a0ce9296b3962bed668838e', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '{be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc,e231165e-36ef-4ce4-898b-c8a79fd10071}', 1),
	('82d4a53a7d94a48275e6be7f67e1c91c', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '{ab6aa380-531d-406a-a0be-cfb7f873a4ca}', 4);
INSERT INTO public.cookie_key VALUES
	(1, '7f121bb8ce0b00d55189b92477a6e6349e029b98226373961028252e3698dd07');
INSERT INTO public.epochs VALUES
	(1, '8cf35d21-4568-4592-8412-02c097d1a47c', 0, '1798616604.281872/base/16384/16403'),
	(2, '49e136d4-0f5b-46e5-abac-a3a901fc1df8', 0, '1798616604.281872/base/16384/16403');
INSERT INTO public.failed_sign_ins VALUES
	('aee92079f2c331f7112e270cf11110aaf2b92b6bdbb46e61652f24f971d601f0', '{}', '2026-12-30 07:44:53.856+00'),
	('1a6e456c53d153328b20393d4421d1799e8cd22c7ea323c4da57cea75cd823eb', '{}', '2026-12-30 07:44:54.285+00'),
	('4ebb640becdf01f15313df805d482c52d91388c09aecd1e87ff420b507f25ce5', '{}', '2026-12-30 07:44:54.721+00');
INSERT INTO public.fixed_ips VALUES
	('b3b6dc68-5022-4f5b-96f4-41fb1f66420f', '10.0.0.10', '73970fec-4bcc-43e6-9d46-a3c76e965c9a', 0),
	('a81567d0-926f-4024-a27a-c3a5f2eaf53b', 'fd00::10', '73970fec-4bcc-43e6-9d46-a3c76e965c9a', 1),
	('b3b6dc68-5022-4f5b-96f4-41fb1f66420f', '10.0.0.11', 'd003eebb-ebf5-4c94-a5cb-519437c195a0', 0),
	('a81567d0-926f-4024-a27a-c3a5f2eaf53b', 'fd00::11', 'd003eebb-ebf5-4c94-a5cb-519437c195a0', 1),
	('b3b6dc68-5022-4f5b-96f4-41fb1f66420f', '10.0.0.12', '9ed52d99-60cf-422c-99fe-aa67f42d0bf5', 0),
	('7ac132e0-d397-48a0-ab91-c732b85c3c9e', '10.1.0.11', 'a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 0),
	('5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75', '10.2.0.40', 'fc1705d5-8775-4a75-b8b3-f314c209af12', 0),
	('5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75', '10.2.0.77', 'd1843171-6c51-4c74-b690-3673705d007d', 0),
	('5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75', '10.2.0.81', 'a31c5dc0-4561-4e77-be65-ea6456b60853', 0),
	('c3146919-6696-4c5a-946d-055eee09f24a', '10.7.0.11', 'ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 0),
	('ac1c316b-a8a7-4815-b358-3c7a6a895f7b', '10.8.0.11', '3c959d97-1b12-42fd-9299-be9d631cd735', 0);
INSERT INTO public.guardrails VALUES
	('47ac8188-da3b-4be6-8a0e-b4409b34e1c7', 'no-telnet', '', NULL, NULL, 'ingress', '{internet}', 'never', '{tcp/23}', 'warn', 1),
	('e7806cb1-a4a8-4d5d-97f6-9a0d83b7ccbd', 'db-is-private', '', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'db', 'ingress', '{internet}', 'never', '{tcp/22}', 'refuse', 1);
INSERT INTO public.host_wirings VALUES
	('compute-1', '{fabric}', false, NULL, NULL);
INSERT INTO public.hosts VALUES
	('cf24730a-9d95-41c6-bdb5-24ff5e05aae5', 'compute-1', '', '4e5856a827aa1d720c19ee7866826afff60c26ac1092ae57397fe8b6e80a4e07', '2026-12-30 07:43:42.444+00', '2026-12-30 07:43:42.445+00'),
	('e480635d-4c60-4fcb-b138-9b335a74f743', 'rack-1', '', '3170bd0a3643f3c84437b6677e99f14ed83b024aad14964ae06d92dd5ada1c3e', '2026-12-30 07:43:44.355+00', '2026-12-30 07:43:44.356+00');
INSERT INTO public.installation VALUES
	('b4ac55cd-aa51-4840-8547-ecd63780e4d6', 46, '{}');
INSERT INTO public.instances VALUES
	('a3551a96-7d43-4fbd-bd44-e65a49e03e1b', NULL, 'app-01', NULL, '{}', '\x23636c6f75642d636f6e6669670a', 1);
INSERT INTO public.interfaces VALUES
	('73970fec-4bcc-43e6-9d46-a3c76e965c9a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'client', '', '{}', 1, '2026-12-30 07:43:42.584+00', '2026-12-30 07:43:42.584+00', '03fcede9-7b73-4394-9019-01d8f6d135e2', '52:54:00:00:00:10', true, true, '', '', '9b812ef33822444b071df17b71b0166c', '', 'normal', '{}', NULL),
	('d003eebb-ebf5-4c94-a5cb-519437c195a0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'web', '', '{}', 1, '2026-12-30 07:43:42.664+00', '2026-12-30 07:43:42.664+00', '03fcede9-7b73-4394-9019-01d8f6d135e2', '52:54:00:00:00:11', true, true, '', '', '82d4a53a7d94a48275e6be7f67e1c91c', '', 'normal', '{}', NULL),
	('9ed52d99-60cf-422c-99fe-aa67f42d0bf5', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'db', '', '{}', 1, '2026-12-30 07:43:42.785+00', '2026-12-30 07:43:42.785+00', '03fcede9-7b73-4394-9019-01d8f6d135e2', '52:54:00:00:00:12', true, true, '', '', '9f36a8e3658fe4f2013a24e23491fad3', '', 'normal', '{}', NULL),
	('a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'app', '', '{}', 1, '2026-12-30 07:43:42.842+00', '2026-12-30 07:43:42.842+00', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', '52:54:00:00:00:15', true, true, '', '', '82d4a53a7d94a48275e6be7f67e1c91c', 'compute-1', 'normal', '{}', NULL),
	('fc1705d5-8775-4a75-b8b3-f314c209af12', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'node-1', '', '{}', 1, '2026-12-30 07:43:43.726+00', '2026-12-30 07:43:43.726+00', '535fd574-b934-4165-803d-fa4ff558e153', 'fa:16:3e:14:74:a8', true, true, '', '', 'a627da39f44b598504e02aa917e8a513', '', 'normal', '{}', NULL),
	('d1843171-6c51-4c74-b690-3673705d007d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'lb-shop-store', 'Load balancer of cluster prod-1', '{}', 1, '2026-12-30 07:43:44.034+00', '2026-12-30 07:43:44.034+00', '535fd574-b934-4165-803d-fa4ff558e153', 'fa:16:3e:2f:64:ab', true, true, '', '', 'fd95db98d051030984a969f76c1efc8d', '', 'normal', '{}', 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('a31c5dc0-4561-4e77-be65-ea6456b60853', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'lb-portcullis-partners', 'Load balancer of cluster prod-1', '{}', 1, '2026-12-30 07:43:44.223+00', '2026-12-30 07:43:44.223+00', '535fd574-b934-4165-803d-fa4ff558e153', 'fa:16:3e:bb:95:2c', true, true, '', '', '521661a64a0ce9296b3962bed668838e', '', 'normal', '{}', 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'wiki', '', '{}', 1, '2026-12-30 07:43:52.29+00', '2026-12-30 07:43:52.29+00', 'd27570b1-cd30-436c-8ac5-313ebb6e0de8', '52:54:00:00:00:13', true, true, '', '', '82d4a53a7d94a48275e6be7f67e1c91c', '', 'normal', '{}', NULL),
	('3c959d97-1b12-42fd-9299-be9d631cd735', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'tap-archive', '', '{}', 1, '2026-12-30 07:43:52.361+00', '2026-12-30 07:43:52.361+00', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', '52:54:00:00:00:19', true, true, '', '', '82d4a53a7d94a48275e6be7f67e1c91c', 'compute-1', 'normal', '{}', NULL);
INSERT INTO public.memberships VALUES
	('73970fec-4bcc-43e6-9d46-a3c76e965c9a', '2324a9c8-aefb-40c6-bac2-ded8be707cb4'),
	('d003eebb-ebf5-4c94-a5cb-519437c195a0', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca'),
	('9ed52d99-60cf-422c-99fe-aa67f42d0bf5', 'a67bc52a-1543-4543-83c0-59692a01faf0'),
	('a3551a96-7d43-4fbd-bd44-e65a49e03e1b', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca'),
	('fc1705d5-8775-4a75-b8b3-f314c209af12', '40ac0609-864e-4d63-9e84-fe3324c2777d'),
	('d1843171-6c51-4c74-b690-3673705d007d', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef'),
	('d1843171-6c51-4c74-b690-3673705d007d', 'e231165e-36ef-4ce4-898b-c8a79fd10071'),
	('a31c5dc0-4561-4e77-be65-ea6456b60853', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc'),
	('a31c5dc0-4561-4e77-be65-ea6456b60853', 'e231165e-36ef-4ce4-898b-c8a79fd10071'),
	('ea9cdb7c-4295-4576-bca3-ed19d0d55e2a', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca'),
	('3c959d97-1b12-42fd-9299-be9d631cd735', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca');
INSERT INTO public.network_rbacs VALUES
	('91bd4981-df69-4bc7-af9c-216dc32ba54d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'access_as_shared', false, '03fcede9-7b73-4394-9019-01d8f6d135e2');
INSERT INTO public.networks VALUES
	('03fcede9-7b73-4394-9019-01d8f6d135e2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 3, '2026-12-30 07:43:42.003+00', '2026-12-30 07:43:42.192+00', true, true, 1442, 'geneve', '', NULL, false),
	('5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 2, '2026-12-30 07:43:42.272+00', '2026-12-30 07:43:42.344+00', true, true, 1442, 'geneve', '', NULL, false),
	('535fd574-b934-4165-803d-fa4ff558e153', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '', '{}', 2, '2026-12-30 07:43:43.608+00', '2026-12-30 07:43:43.657+00', true, true, 1442, 'geneve', '', NULL, false),
	('d27570b1-cd30-436c-8ac5-313ebb6e0de8', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'office', 'Stands for a logical switch that Portcullis did not make', '{}', 2, '2026-12-30 07:43:52.224+00', '2026-12-30 07:43:52.282+00', true, true, 1442, 'geneve', '', NULL, false),
	('4a132fff-856a-470d-89e2-bbbd3e97ccc0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'br-old', 'Stands for a bridge that Portcullis did not make', '{}', 2, '2026-12-30 07:43:52.309+00', '2026-12-30 07:43:52.358+00', true, true, 1442, 'geneve', '', NULL, false);
INSERT INTO public.oidc_identities VALUES
	('http://127.0.0.1:45219', 'subject-1', '20bee666-d525-452a-b9e5-1c412f320559');
INSERT INTO public.outbox VALUES
	(1, '{security_group:3e2e515d-ef0e-43ea-a609-ebe157a12f67}'),
	(2, '{security_group:78d68d54-6bed-4af1-8470-154674ec0e4b}'),
	(3, '{security_group:abb8a48c-e15a-42dc-adac-be2615b8fba3}'),
	(4, '{port_group:3fd3559e-85e2-4de1-bdd6-a1f2d504310d}'),
	(5, '{address_group:13503ae0-e139-42b5-b246-f7ca905f2921}'),
	(6, '{security_group:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(7, '{security_group:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(8, '{security_group:2324a9c8-aefb-40c6-bac2-ded8be707cb4}'),
	(9, '{rule:8f928f49-01ca-48b8-a739-a1fc2785d5ba,rule_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(10, '{rule:abb01961-2f3e-4701-af29-b55171fa7eed,rule_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(11, '{rule:02562590-ac78-476b-a6d4-2b77d915fd59,rule_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(12, '{rule:59d47af2-707d-45e3-8b9e-1990ab4d5ed3,rule_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(13, '{rule:2355eea7-e19a-47f8-a61a-7678f43d785c,rule_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(14, '{rule:37e1d350-f18a-476b-b4e3-ab861439aec7,rule_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(15, '{rule:527920ad-b9f9-42b3-bd21-1e027e762f5c,rule_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(16, '{rule:2c9dad5a-5ce1-4bdc-bde0-eda4bd0af5d2,rule_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(17, '{rule:da4b5896-06b3-43bf-8cb6-0586772dc192,rule_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(18, '{security_group:b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91}'),
	(19, '{rule:79f1e8a9-f725-4a75-9e65-4943fadabf48,rule_set:b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91}'),
	(20, '{security_group:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(21, '{network:03fcede9-7b73-4394-9019-01d8f6d135e2}'),
	(22, '{network:03fcede9-7b73-4394-9019-01d8f6d135e2}'),
	(23, '{network:03fcede9-7b73-4394-9019-01d8f6d135e2}'),
	(24, '{network:5e065c47-84b3-45f8-ac85-8fc0cf0da9e7}'),
	(25, '{network:5e065c47-84b3-45f8-ac85-8fc0cf0da9e7}'),
	(26, '{host:cf24730a-9d95-41c6-bdb5-24ff5e05aae5}'),
	(27, '{host:cf24730a-9d95-41c6-bdb5-24ff5e05aae5}'),
	(28, '{interface:73970fec-4bcc-43e6-9d46-a3c76e965c9a,member_set:2324a9c8-aefb-40c6-bac2-ded8be707cb4}'),
	(29, '{interface:d003eebb-ebf5-4c94-a5cb-519437c195a0,member_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(30, '{interface:9ed52d99-60cf-422c-99fe-aa67f42d0bf5,member_set:a67bc52a-1543-4543-83c0-59692a01faf0}'),
	(31, '{interface:a3551a96-7d43-4fbd-bd44-e65a49e03e1b,member_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(32, '{interface:1e585e88-283c-4f4d-aae0-96163e373764,member_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}'),
	(33, '{interface:a3551a96-7d43-4fbd-bd44-e65a49e03e1b}'),
	(34, '{security_group:dda830b6-813e-4307-be94-df881717c392}'),
	(35, '{rule:de26ac82-a882-4a66-9617-5c47e2df15e9,rule_set:dda830b6-813e-4307-be94-df881717c392}'),
	(36, '{network:535fd574-b934-4165-803d-fa4ff558e153}'),
	(37, '{network:535fd574-b934-4165-803d-fa4ff558e153}'),
	(38, '{security_group:40ac0609-864e-4d63-9e84-fe3324c2777d}'),
	(39, '{interface:fc1705d5-8775-4a75-b8b3-f314c209af12,member_set:40ac0609-864e-4d63-9e84-fe3324c2777d}'),
	(40, '{security_group:10db39cd-7a9b-4a7a-b56b-a9179750d0ef,security_group:e231165e-36ef-4ce4-898b-c8a79fd10071,interface:d1843171-6c51-4c74-b690-3673705d007d,member_set:10db39cd-7a9b-4a7a-b56b-a9179750d0ef,member_set:e231165e-36ef-4ce4-898b-c8a79fd10071,rule:44da5049-9703-4b9a-9803-a9944744ae45,rule_set:10db39cd-7a9b-4a7a-b56b-a9179750d0ef,rule:a4215ec4-eb39-4b08-8211-ad930ef6e12c,rule_set:40ac0609-864e-4d63-9e84-fe3324c2777d}'),
	(41, '{security_group:be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc,interface:a31c5dc0-4561-4e77-be65-ea6456b60853,member_set:be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc,member_set:e231165e-36ef-4ce4-898b-c8a79fd10071,rule:c431512e-8f88-412e-afed-e851d6ed8f0a,rule_set:be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc,rule:55c3f2a7-ccb1-49bd-a7e4-c46d991ee483,rule_set:40ac0609-864e-4d63-9e84-fe3324c2777d,rule:a4215ec4-eb39-4b08-8211-ad930ef6e12c}'),
	(42, '{host:e480635d-4c60-4fcb-b138-9b335a74f743}'),
	(43, '{wiring:compute-1}'),
	(44, '{port_security:5cc62e23-ada2-4dc9-8853-ea2fb7f23de2}'),
	(45, '{network:d27570b1-cd30-436c-8ac5-313ebb6e0de8,interface:ea9cdb7c-4295-4576-bca3-ed19d0d55e2a,member_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca,network:4a132fff-856a-470d-89e2-bbbd3e97ccc0,host:cf24730a-9d95-41c6-bdb5-24ff5e05aae5,interface:3c959d97-1b12-42fd-9299-be9d631cd735}'),
	(46, '{interface:1e585e88-283c-4f4d-aae0-96163e373764,member_set:ab6aa380-531d-406a-a0be-cfb7f873a4ca}');
INSERT INTO public.port_securities VALUES
	('5cc62e23-ada2-4dc9-8853-ea2fb7f23de2', 'cf24730a-9d95-41c6-bdb5-24ff5e05aae5', 'absent', '{"kind": "PortSecurity", "spec": {"acl": {"egress": [], "ingress": []}, "tap": "tap-absent", "bridge": "br-vms", "allowIcmp": true, "allowedIp6": [], "allowedIps": ["10.1.0.50/32"], "allowedMac": "52:54:00:00:01:01", "addressPairs": [], "defaultEgress": "allow", "defaultIngress": "drop", "dhcpClientOnly": false}, "metadata": {"name": "absent"}, "apiVersion": "pivirt.hu/v1"}', 'br-vms', '52:54:00:00:01:01', 1, '2026-12-30 07:43:44.528+00', '2026-12-30 07:43:44.528+00');
INSERT INTO public.projects VALUES
	('4b131232-aa90-4914-8bdc-b4bc4ba62aa2', 'admin', 'The operators'' own project', true, '2026-12-30 07:43:36.444+00'),
	('cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'shop', '', true, '2026-12-30 07:43:38.543+00'),
	('8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'staging', '', true, '2026-12-30 07:43:39.398+00');
INSERT INTO public.quotas VALUES
	('8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'port_group', 7);
INSERT INTO public.rack_switches VALUES
	('e480635d-4c60-4fcb-b138-9b335a74f743', 8, 1000, 1999);
INSERT INTO public.role_assignments VALUES
	('efdb2c2e-909c-4500-b6da-759051162516', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', 'admin', false),
	('6652b4f6-f4e5-4e96-a29d-345906d7742a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'member', false),
	('989420c1-49f3-4168-8ba2-38847f570b8d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'member', false),
	('20bee666-d525-452a-b9e5-1c412f320559', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'reader', true);
INSERT INTO public.security_group_rbacs VALUES
	('7f43dc2c-c4fc-4d32-a30e-f2ce2d0e0ea2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'access_as_shared', false, 'ab6aa380-531d-406a-a0be-cfb7f873a4ca');
INSERT INTO public.security_groups_port_group_rbacs VALUES
	('b9517109-48b9-49ec-a79f-048705f0c69f', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'access_as_shared', false, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d');
INSERT INTO public.security_groups_port_groups VALUES
	('3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'web-ports', 'tab	 "quoted" back\slash é 🔥', '{}', 1, '2026-12-30 07:43:40.677+00', '2026-12-30 07:43:40.677+00', NULL);
INSERT INTO public.security_groups_port_ranges VALUES
	('3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 80, 80),
	('3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 443, 443),
	('3fd3559e-85e2-4de1-bdd6-a1f2d504310d', 8000, 8010);
INSERT INTO public.securitygrouprules VALUES
	('3d374997-141c-488a-8705-1b4977af4ee2', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '', '{}', 0, '2026-12-30 07:43:36.46+00', '2026-12-30 07:43:36.48+00', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('7c922e3a-d73b-49cd-a19c-359b3ae2dd26', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '', '{}', 0, '2026-12-30 07:43:36.46+00', '2026-12-30 07:43:36.481+00', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('45aac546-dce4-4bbc-821d-81240a577493', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '', '{}', 0, '2026-12-30 07:43:36.46+00', '2026-12-30 07:43:36.481+00', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', 'ingress', 'IPv4', NULL, NULL, NULL, NULL, NULL, '3e2e515d-ef0e-43ea-a609-ebe157a12f67', NULL, 'ingress|IPv4||||||3e2e515d-ef0e-43ea-a609-ebe157a12f67|', NULL, NULL),
	('faf0ed21-4af6-435d-b963-bb68fe4f2398', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '', '{}', 0, '2026-12-30 07:43:36.46+00', '2026-12-30 07:43:36.481+00', '3e2e515d-ef0e-43ea-a609-ebe157a12f67', 'ingress', 'IPv6', NULL, NULL, NULL, NULL, NULL, '3e2e515d-ef0e-43ea-a609-ebe157a12f67', NULL, 'ingress|IPv6||||||3e2e515d-ef0e-43ea-a609-ebe157a12f67|', NULL, NULL),
	('9a591ea1-9e3a-4e39-9ee1-1be344b05229', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:38.552+00', '2026-12-30 07:43:38.56+00', '78d68d54-6bed-4af1-8470-154674ec0e4b', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('f99845d1-6b0e-4226-9c37-a578e18f5b8d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:38.552+00', '2026-12-30 07:43:38.56+00', '78d68d54-6bed-4af1-8470-154674ec0e4b', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('effce905-cba8-45a7-9574-b2ff8c341317', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:38.552+00', '2026-12-30 07:43:38.56+00', '78d68d54-6bed-4af1-8470-154674ec0e4b', 'ingress', 'IPv4', NULL, NULL, NULL, NULL, NULL, '78d68d54-6bed-4af1-8470-154674ec0e4b', NULL, 'ingress|IPv4||||||78d68d54-6bed-4af1-8470-154674ec0e4b|', NULL, NULL),
	('a8938dd9-ef00-4d2d-8791-0504c4451e48', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:38.552+00', '2026-12-30 07:43:38.561+00', '78d68d54-6bed-4af1-8470-154674ec0e4b', 'ingress', 'IPv6', NULL, NULL, NULL, NULL, NULL, '78d68d54-6bed-4af1-8470-154674ec0e4b', NULL, 'ingress|IPv6||||||78d68d54-6bed-4af1-8470-154674ec0e4b|', NULL, NULL),
	('a8278e56-5c42-402c-81ff-c1b66078dca3', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:39.4+00', '2026-12-30 07:43:39.401+00', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('31744f7a-3000-42e9-be7e-5c96df5ab3b6', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:39.4+00', '2026-12-30 07:43:39.401+00', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('3709d437-c8bf-4d0d-b898-06150d11f4d3', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:39.4+00', '2026-12-30 07:43:39.401+00', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', 'ingress', 'IPv4', NULL, NULL, NULL, NULL, NULL, 'abb8a48c-e15a-42dc-adac-be2615b8fba3', NULL, 'ingress|IPv4||||||abb8a48c-e15a-42dc-adac-be2615b8fba3|', NULL, NULL),
	('04997973-a14d-4ba6-b7cf-939761125f04', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:39.4+00', '2026-12-30 07:43:39.401+00', 'abb8a48c-e15a-42dc-adac-be2615b8fba3', 'ingress', 'IPv6', NULL, NULL, NULL, NULL, NULL, 'abb8a48c-e15a-42dc-adac-be2615b8fba3', NULL, 'ingress|IPv6||||||abb8a48c-e15a-42dc-adac-be2615b8fba3|', NULL, NULL),
	('c839f71e-6bc5-4dc1-a932-19b35824338e', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.047+00', '2026-12-30 07:43:41.055+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('e3cfd47e-ae9f-445e-b6ef-3da05e293a0f', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.047+00', '2026-12-30 07:43:41.056+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('25535b4b-8b7c-4838-b8ff-278f0114a09e', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.129+00', '2026-12-30 07:43:41.133+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('99d4c063-56a0-4c7c-8301-7a02e6ccd887', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.129+00', '2026-12-30 07:43:41.133+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('85b3dced-67d2-4808-b57e-4d915b5449aa', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.17+00', '2026-12-30 07:43:41.176+00', '2324a9c8-aefb-40c6-bac2-ded8be707cb4', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('d661c9b5-847d-4e10-8159-a93a075c783d', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.17+00', '2026-12-30 07:43:41.176+00', '2324a9c8-aefb-40c6-bac2-ded8be707cb4', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('8f928f49-01ca-48b8-a739-a1fc2785d5ba', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.234+00', '2026-12-30 07:43:41.234+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ingress', 'IPv4', 'tcp', NULL, NULL, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', NULL, NULL, NULL, 'ingress|IPv4|6|||3fd3559e-85e2-4de1-bdd6-a1f2d504310d|||', NULL, NULL),
	('abb01961-2f3e-4701-af29-b55171fa7eed', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.278+00', '2026-12-30 07:43:41.278+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ingress', 'IPv4', 'udp', NULL, NULL, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', NULL, NULL, NULL, 'ingress|IPv4|17|||3fd3559e-85e2-4de1-bdd6-a1f2d504310d|||', NULL, NULL),
	('02562590-ac78-476b-a6d4-2b77d915fd59', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.332+00', '2026-12-30 07:43:41.332+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ingress', 'IPv6', 'tcp', NULL, NULL, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', NULL, NULL, NULL, 'ingress|IPv6|6|||3fd3559e-85e2-4de1-bdd6-a1f2d504310d|||', NULL, NULL),
	('59d47af2-707d-45e3-8b9e-1990ab4d5ed3', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.357+00', '2026-12-30 07:43:41.357+00', 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'ingress', 'IPv6', 'udp', NULL, NULL, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', NULL, NULL, NULL, 'ingress|IPv6|17|||3fd3559e-85e2-4de1-bdd6-a1f2d504310d|||', NULL, NULL),
	('2355eea7-e19a-47f8-a61a-7678f43d785c', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.4+00', '2026-12-30 07:43:41.4+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'ingress', 'IPv4', 'tcp', 5432, 5432, NULL, NULL, 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', NULL, 'ingress|IPv4|6|5432|5432|||ab6aa380-531d-406a-a0be-cfb7f873a4ca|', NULL, NULL),
	('37e1d350-f18a-476b-b4e3-ab861439aec7', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.45+00', '2026-12-30 07:43:41.45+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'ingress', 'IPv4', 'udp', 5432, 5432, NULL, NULL, 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', NULL, 'ingress|IPv4|17|5432|5432|||ab6aa380-531d-406a-a0be-cfb7f873a4ca|', NULL, NULL),
	('527920ad-b9f9-42b3-bd21-1e027e762f5c', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.534+00', '2026-12-30 07:43:41.534+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'ingress', 'IPv4', 'tcp', 9090, 9090, NULL, NULL, NULL, '13503ae0-e139-42b5-b246-f7ca905f2921', 'ingress|IPv4|6|9090|9090||||13503ae0-e139-42b5-b246-f7ca905f2921', '2099-01-01 00:00:00+00', NULL),
	('2c9dad5a-5ce1-4bdc-bde0-eda4bd0af5d2', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.644+00', '2026-12-30 07:43:41.644+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'ingress', 'IPv4', 'udp', 9090, 9090, NULL, NULL, NULL, '13503ae0-e139-42b5-b246-f7ca905f2921', 'ingress|IPv4|17|9090|9090||||13503ae0-e139-42b5-b246-f7ca905f2921', '2099-01-01 00:00:00+00', NULL),
	('da4b5896-06b3-43bf-8cb6-0586772dc192', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.736+00', '2026-12-30 07:43:41.736+00', 'a67bc52a-1543-4543-83c0-59692a01faf0', 'ingress', 'IPv4', 'icmp', 8, NULL, NULL, '10.0.0.0/8', NULL, NULL, 'ingress|IPv4|1|8|||10.0.0.0/8||', NULL, NULL),
	('5e252446-f743-41ab-beec-7fc0d09bb3e6', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.787+00', '2026-12-30 07:43:41.792+00', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('26163c70-1860-4527-9e76-b93b80fb4282', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.787+00', '2026-12-30 07:43:41.792+00', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('79f1e8a9-f725-4a75-9e65-4943fadabf48', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '{}', 0, '2026-12-30 07:43:41.845+00', '2026-12-30 07:43:41.845+00', 'b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'ingress', 'IPv4', 'tcp', 3260, 3260, NULL, NULL, NULL, NULL, 'ingress|IPv4|6|3260|3260||||', NULL, NULL),
	('73f1ebaa-24df-4ca0-a016-5e31722a0db9', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.464+00', '2026-12-30 07:43:43.465+00', 'dda830b6-813e-4307-be94-df881717c392', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('b29eaa98-1662-4c37-8a28-8808c98192c9', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.464+00', '2026-12-30 07:43:43.465+00', 'dda830b6-813e-4307-be94-df881717c392', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('de26ac82-a882-4a66-9617-5c47e2df15e9', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.51+00', '2026-12-30 07:43:43.51+00', 'dda830b6-813e-4307-be94-df881717c392', 'ingress', 'IPv4', 'tcp', NULL, NULL, '3fd3559e-85e2-4de1-bdd6-a1f2d504310d', NULL, 'ab6aa380-531d-406a-a0be-cfb7f873a4ca', NULL, 'ingress|IPv4|6|||3fd3559e-85e2-4de1-bdd6-a1f2d504310d||ab6aa380-531d-406a-a0be-cfb7f873a4ca|', NULL, NULL),
	('34898a3b-5787-4519-9e9b-b277e4759a0a', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.691+00', '2026-12-30 07:43:43.692+00', '40ac0609-864e-4d63-9e84-fe3324c2777d', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, NULL),
	('dc6350fc-51bb-4105-8d91-cff7d4d5c489', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.691+00', '2026-12-30 07:43:43.692+00', '40ac0609-864e-4d63-9e84-fe3324c2777d', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, NULL),
	('5463abf7-a8ac-4306-9b67-e5047d14fca8', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.993+00', '2026-12-30 07:43:44.005+00', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('ef9fe906-ede7-4e75-863f-5a2099acfa78', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:43.993+00', '2026-12-30 07:43:44.005+00', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('6067121f-a847-41bf-aba1-087a9dd8a862', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.009+00', '2026-12-30 07:43:44.018+00', 'e231165e-36ef-4ce4-898b-c8a79fd10071', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('596c4bc1-c108-47b4-9765-7f126f756b20', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.009+00', '2026-12-30 07:43:44.018+00', 'e231165e-36ef-4ce4-898b-c8a79fd10071', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('44da5049-9703-4b9a-9803-a9944744ae45', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.111+00', '2026-12-30 07:43:44.111+00', '10db39cd-7a9b-4a7a-b56b-a9179750d0ef', 'ingress', 'IPv4', 'tcp', 80, 80, NULL, '0.0.0.0/0', NULL, NULL, 'ingress|IPv4|6|80|80||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('54db2338-d6ed-4c9c-8d45-31605b471114', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.215+00', '2026-12-30 07:43:44.22+00', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', 'egress', 'IPv4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv4|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('b4a88bed-d969-4d8d-b933-d8e2e0a7b2c1', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.215+00', '2026-12-30 07:43:44.22+00', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', 'egress', 'IPv6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'egress|IPv6|||||||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('c431512e-8f88-412e-afed-e851d6ed8f0a', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '{}', 0, '2026-12-30 07:43:44.245+00', '2026-12-30 07:43:44.245+00', 'be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', 'ingress', 'IPv4', 'tcp', 443, 443, NULL, '192.0.2.0/24', NULL, NULL, 'ingress|IPv4|6|443|443||192.0.2.0/24||', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('55c3f2a7-ccb1-49bd-a7e4-c46d991ee483', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'elbv2.k8s.aws/targetGroupBinding=shared', '{}', 0, '2026-12-30 07:43:44.245+00', '2026-12-30 07:43:44.245+00', '40ac0609-864e-4d63-9e84-fe3324c2777d', 'ingress', 'IPv4', 'tcp', 30080, 30443, NULL, NULL, 'e231165e-36ef-4ce4-898b-c8a79fd10071', NULL, 'ingress|IPv4|6|30080|30443|||e231165e-36ef-4ce4-898b-c8a79fd10071|', NULL, 'b1730538-bd93-46ef-8425-544bff2aedd4');
INSERT INTO public.securitygroups VALUES
	('3e2e515d-ef0e-43ea-a609-ebe157a12f67', '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', 'default', 'Default security group', '{}', 1, '2026-12-30 07:43:36.46+00', '2026-12-30 07:43:36.46+00', true, NULL),
	('78d68d54-6bed-4af1-8470-154674ec0e4b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'default', 'Default security group', '{}', 1, '2026-12-30 07:43:38.552+00', '2026-12-30 07:43:38.552+00', true, NULL),
	('abb8a48c-e15a-42dc-adac-be2615b8fba3', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'default', 'Default security group', '{}', 1, '2026-12-30 07:43:39.4+00', '2026-12-30 07:43:39.4+00', true, NULL),
	('2324a9c8-aefb-40c6-bac2-ded8be707cb4', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'clients', '', '{}', 1, '2026-12-30 07:43:41.17+00', '2026-12-30 07:43:41.17+00', true, NULL),
	('a67bc52a-1543-4543-83c0-59692a01faf0', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'db', '', '{}', 6, '2026-12-30 07:43:41.129+00', '2026-12-30 07:43:41.736+00', true, NULL),
	('b1d8dd1c-c1d6-42e6-a43d-5d29f1a85c91', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'storage', '', '{}', 2, '2026-12-30 07:43:41.787+00', '2026-12-30 07:43:41.845+00', false, NULL),
	('ab6aa380-531d-406a-a0be-cfb7f873a4ca', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', 'web', '', '{public,tier:1}', 6, '2026-12-30 07:43:41.047+00', '2026-12-30 07:43:41.907+00', true, NULL),
	('dda830b6-813e-4307-be94-df881717c392', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'preview', '', '{}', 2, '2026-12-30 07:43:43.464+00', '2026-12-30 07:43:43.526+00', true, NULL),
	('e231165e-36ef-4ce4-898b-c8a79fd10071', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'k8s-prod-1-traffic-f766d3e2cc', 'Marks the traffic of the load balancers of cluster prod-1', '{elbv2.k8s.aws/cluster=prod-1,elbv2.k8s.aws/type=backend,elbv2.k8s.aws/resource=backend-sg}', 1, '2026-12-30 07:43:44.009+00', '2026-12-30 07:43:44.009+00', true, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('10db39cd-7a9b-4a7a-b56b-a9179750d0ef', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'k8s-shop-store-cabfd98de1', 'Frontend of load balancer shop/store', '{elbv2.k8s.aws/cluster=prod-1,ingress.k8s.aws/stack=shop/store,ingress.k8s.aws/resource=ManagedLBSecurityGroup}', 2, '2026-12-30 07:43:43.993+00', '2026-12-30 07:43:44.117+00', true, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('be522e92-cb7e-4d5f-90a1-02bbb4b7a6bc', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'k8s-portcull-partners-3e95d7e033', 'Frontend of load balancer portcullis/partners', '{elbv2.k8s.aws/cluster=prod-1,service.k8s.aws/stack=portcullis/partners,service.k8s.aws/resource=ManagedLBSecurityGroup}', 2, '2026-12-30 07:43:44.215+00', '2026-12-30 07:43:44.246+00', true, 'b1730538-bd93-46ef-8425-544bff2aedd4'),
	('40ac0609-864e-4d63-9e84-fe3324c2777d', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', 'nodes', '', '{}', 4, '2026-12-30 07:43:43.691+00', '2026-12-30 07:43:44.254+00', true, NULL);
INSERT INTO public.subnets VALUES
	('b3b6dc68-5022-4f5b-96f4-41fb1f66420f', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 1, '2026-12-30 07:43:42.125+00', '2026-12-30 07:43:42.125+00', '03fcede9-7b73-4394-9019-01d8f6d135e2', 4, '10.0.0.0/24', '10.0.0.1', true, '[{"end": "10.0.0.254", "start": "10.0.0.2"}]', '{}', '[]'),
	('a81567d0-926f-4024-a27a-c3a5f2eaf53b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 1, '2026-12-30 07:43:42.185+00', '2026-12-30 07:43:42.185+00', '03fcede9-7b73-4394-9019-01d8f6d135e2', 6, 'fd00::/64', 'fd00::', true, '[{"end": "fd00::ffff:ffff:ffff:ffff", "start": "fd00::1"}]', '{}', '[]'),
	('7ac132e0-d397-48a0-ab91-c732b85c3c9e', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 1, '2026-12-30 07:43:42.324+00', '2026-12-30 07:43:42.324+00', '5e065c47-84b3-45f8-ac85-8fc0cf0da9e7', 4, '10.1.0.0/24', '10.1.0.1', true, '[{"end": "10.1.0.254", "start": "10.1.0.2"}]', '{}', '[]'),
	('5e29fc14-8ee2-453d-b9b6-ba2d1b9ead75', '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', '', '', '{}', 1, '2026-12-30 07:43:43.654+00', '2026-12-30 07:43:43.654+00', '535fd574-b934-4165-803d-fa4ff558e153', 4, '10.2.0.0/24', '10.2.0.1', true, '[{"end": "10.2.0.254", "start": "10.2.0.2"}]', '{}', '[]'),
	('c3146919-6696-4c5a-946d-055eee09f24a', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 1, '2026-12-30 07:43:52.267+00', '2026-12-30 07:43:52.267+00', 'd27570b1-cd30-436c-8ac5-313ebb6e0de8', 4, '10.7.0.0/24', NULL, false, '[]', '{}', '[]'),
	('ac1c316b-a8a7-4815-b358-3c7a6a895f7b', 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', '', '', '{}', 1, '2026-12-30 07:43:52.355+00', '2026-12-30 07:43:52.355+00', '4a132fff-856a-470d-89e2-bbbd3e97ccc0', 4, '10.8.0.0/24', NULL, false, '[]', '{}', '[]');
INSERT INTO public.tokens VALUES
	('5ea07b57054d894fa46a7bd5f10fa3954919754239d47ae2d18bc15da0c97579', 'efdb2c2e-909c-4500-b6da-759051162516', 0, '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', NULL, NULL, '{password}', '2026-12-30 07:43:38.476+00', '2026-12-30 08:43:38.476+00'),
	('5fd7b4f3d18c880d61c3b49ee37c519385acfdc737902db6b1afd84ddf5214c1', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 0, 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', NULL, NULL, '{password}', '2026-12-30 07:43:39.382+00', '2026-12-30 08:43:39.382+00'),
	('94d13302f529fb9d6d4e313d530f1e026e5d07bb80431a086d10a15032b64660', '989420c1-49f3-4168-8ba2-38847f570b8d', 0, '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', NULL, NULL, '{password}', '2026-12-30 07:43:40.635+00', '2026-12-30 08:43:40.635+00'),
	('edbf5b737ec8d9713ee88f86a8ddde02d7a80ad386443bf76aeb82aff33ec2ad', 'efdb2c2e-909c-4500-b6da-759051162516', 0, '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', NULL, NULL, '{password}', '2026-12-30 07:43:53.864+00', '2026-12-30 08:43:53.864+00'),
	('3812055c04d67b6c48335975b960e6e8a1a329457bc08d172c98d0b2bd497b82', '6652b4f6-f4e5-4e96-a29d-345906d7742a', 0, 'cd8cea16-3cbe-41c5-8ebc-087b5f4b09e5', NULL, NULL, '{password}', '2026-12-30 07:43:54.296+00', '2026-12-30 08:43:54.296+00'),
	('9ed9c5ef504ebb579bde4d5bb95bf90ba168e5d8520eddaff1dc8f8327b1a28d', '989420c1-49f3-4168-8ba2-38847f570b8d', 0, '8cc574ae-dd27-4f9d-9515-8ea37e2ca77e', NULL, NULL, '{password}', '2026-12-30 07:43:54.724+00', '2026-12-30 08:43:54.724+00');
INSERT INTO public.users VALUES
	('20bee666-d525-452a-b9e5-1c412f320559', 'auditor', '', '', true, NULL, 0, NULL, '2026-12-30 07:43:47.588+00', '2026-12-30 07:43:47.636+00'),
	('efdb2c2e-909c-4500-b6da-759051162516', 'admin', '', '', true, 'scrypt$32768$8$3$6f3817ad2f5109a1c88698d058cd1687$f1791c2a7d0e8bdf4896e3c6674110875d02e003f42d0522204f843be34f51db', 0, '4b131232-aa90-4914-8bdc-b4bc4ba62aa2', '2026-12-30 07:43:36.587+00', '2026-12-30 07:43:53.86+00'),
	('6652b4f6-f4e5-4e96-a29d-345906d7742a', 'shop-member', '', '', true, 'scrypt$32768$8$3$250b45af30e7024984bcc7a1a86c1842$11dc6f14fd0cb47939207374853c0c8950fafa2406a2d4c520a62aae2c5e735f', 0, NULL, '2026-12-30 07:43:39.024+00', '2026-12-30 07:43:54.286+00'),
	('989420c1-49f3-4168-8ba2-38847f570b8d', 'staging-member', '', '', true, 'scrypt$32768$8$3$b5d11d915586ead8660bb0a5ebbd8c5c$7e58edc4c4ef38c59633640b55703052ee64e4ae004cd8aa26b12d92bd8b7086', 0, NULL, '2026-12-30 07:43:40.014+00', '2026-12-30 07:43:54.722+00');
SELECT pg_catalog.setval('public.activity_sequence_seq', 61, true);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.activity_changes
    ADD CONSTRAINT activity_changes_pkey PRIMARY KEY (activity_id, "position");
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_sequence_key UNIQUE (sequence);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_undoes_key UNIQUE (undoes);
ALTER TABLE ONLY public.address_group_rbacs
    ADD CONSTRAINT address_group_rbacs_object_id_target_project_action_key UNIQUE (object_id, target_project, action);
ALTER TABLE ONLY public.address_group_rbacs
    ADD CONSTRAINT address_group_rbacs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.address_groups
    ADD CONSTRAINT address_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.address_pairs
    ADD CONSTRAINT address_pairs_pkey PRIMARY KEY (interface_id, mac_address, ip_address);
ALTER TABLE ONLY public.adoptions
    ADD CONSTRAINT adoptions_host_name_port_id_key UNIQUE (host_name, port_id);
ALTER TABLE ONLY public.adoptions
    ADD CONSTRAINT adoptions_pkey PRIMARY KEY (interface_id);
ALTER TABLE ONLY public.agent_questions
    ADD CONSTRAINT agent_questions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.agent_reports
    ADD CONSTRAINT agent_reports_pkey PRIMARY KEY (host_id);
ALTER TABLE ONLY public.application_credentials
    ADD CONSTRAINT application_credentials_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.application_credentials
    ADD CONSTRAINT application_credentials_user_id_name_key UNIQUE (user_id, name);
ALTER TABLE ONLY public.backend_needs
    ADD CONSTRAINT backend_needs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.balancers
    ADD CONSTRAINT balancers_cluster_id_stack_key UNIQUE (cluster_id, stack);
ALTER TABLE ONLY public.balancers
    ADD CONSTRAINT balancers_interface_id_key UNIQUE (interface_id);
ALTER TABLE ONLY public.balancers
    ADD CONSTRAINT balancers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_pkey PRIMARY KEY (interface_id);
ALTER TABLE ONLY public.bridge_mappings
    ADD CONSTRAINT bridge_mappings_host_id_bridge_key UNIQUE (host_id, bridge);
ALTER TABLE ONLY public.bridge_mappings
    ADD CONSTRAINT bridge_mappings_pkey PRIMARY KEY (host_id, network_id);
ALTER TABLE ONLY public.browser_sessions
    ADD CONSTRAINT browser_sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.browser_sessions
    ADD CONSTRAINT browser_sessions_secret_hash_key UNIQUE (secret_hash);
ALTER TABLE ONLY public.cluster_manifests
    ADD CONSTRAINT cluster_manifests_pkey PRIMARY KEY (cluster_id, key);
ALTER TABLE ONLY public.cluster_nodes
    ADD CONSTRAINT cluster_nodes_pkey PRIMARY KEY (cluster_id, interface_id);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY public.combinations
    ADD CONSTRAINT combinations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cookie_key
    ADD CONSTRAINT cookie_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.dynamic_segments
    ADD CONSTRAINT dynamic_segments_network_id_physical_network_key UNIQUE (network_id, physical_network);
ALTER TABLE ONLY public.dynamic_segments
    ADD CONSTRAINT dynamic_segments_physical_network_segmentation_id_key UNIQUE (physical_network, segmentation_id);
ALTER TABLE ONLY public.dynamic_segments
    ADD CONSTRAINT dynamic_segments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.epochs
    ADD CONSTRAINT epochs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.failed_sign_ins
    ADD CONSTRAINT failed_sign_ins_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.fixed_ips
    ADD CONSTRAINT fixed_ips_pkey PRIMARY KEY (subnet_id, ip_address);
ALTER TABLE ONLY public.guardrails
    ADD CONSTRAINT guardrails_name_key UNIQUE (name);
ALTER TABLE ONLY public.guardrails
    ADD CONSTRAINT guardrails_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.host_wirings
    ADD CONSTRAINT host_wirings_pkey PRIMARY KEY (host_name);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_name_key UNIQUE (name);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_token_digest_key UNIQUE (token_digest);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (interface_id);
ALTER TABLE ONLY public.interfaces
    ADD CONSTRAINT interfaces_network_id_mac_address_key UNIQUE (network_id, mac_address);
ALTER TABLE ONLY public.interfaces
    ADD CONSTRAINT interfaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_pkey PRIMARY KEY (interface_id, security_group_id);
ALTER TABLE ONLY public.network_rbacs
    ADD CONSTRAINT network_rbacs_object_id_target_project_action_key UNIQUE (object_id, target_project, action);
ALTER TABLE ONLY public.network_rbacs
    ADD CONSTRAINT network_rbacs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.networks
    ADD CONSTRAINT networks_network_type_physical_network_segmentation_id_key UNIQUE (network_type, physical_network, segmentation_id);
ALTER TABLE ONLY public.networks
    ADD CONSTRAINT networks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oidc_identities
    ADD CONSTRAINT oidc_identities_pkey PRIMARY KEY (issuer, subject);
ALTER TABLE ONLY public.oidc_identities
    ADD CONSTRAINT oidc_identities_user_id_key UNIQUE (user_id);
ALTER TABLE ONLY public.origins
    ADD CONSTRAINT origins_pkey PRIMARY KEY (object_id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (generation);
ALTER TABLE ONLY public.port_securities
    ADD CONSTRAINT port_securities_host_id_name_key UNIQUE (host_id, name);
ALTER TABLE ONLY public.port_securities
    ADD CONSTRAINT port_securities_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_name_key UNIQUE (name);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_pkey PRIMARY KEY (project_id, resource);
ALTER TABLE ONLY public.rack_switches
    ADD CONSTRAINT rack_switches_pkey PRIMARY KEY (host_id);
ALTER TABLE ONLY public.role_assignments
    ADD CONSTRAINT role_assignments_pkey PRIMARY KEY (user_id, project_id, role);
ALTER TABLE ONLY public.security_group_rbacs
    ADD CONSTRAINT security_group_rbacs_object_id_target_project_action_key UNIQUE (object_id, target_project, action);
ALTER TABLE ONLY public.security_group_rbacs
    ADD CONSTRAINT security_group_rbacs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.security_groups_port_group_rbacs
    ADD CONSTRAINT security_groups_port_group_rb_object_id_target_project_acti_key UNIQUE (object_id, target_project, action);
ALTER TABLE ONLY public.security_groups_port_group_rbacs
    ADD CONSTRAINT security_groups_port_group_rbacs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.security_groups_port_groups
    ADD CONSTRAINT security_groups_port_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.security_groups_port_ranges
    ADD CONSTRAINT security_groups_port_ranges_pkey PRIMARY KEY (port_group_id, port_range_min, port_range_max);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_security_group_id_fingerprint_key UNIQUE (security_group_id, fingerprint);
ALTER TABLE ONLY public.securitygroups
    ADD CONSTRAINT securitygroups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subnets
    ADD CONSTRAINT subnets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_name_key UNIQUE (name);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX activity_changes_object_id_idx ON public.activity_changes USING btree (object_id);
CREATE INDEX activity_changes_subject_id_idx ON public.activity_changes USING btree (subject_id);
CREATE INDEX activity_project_ids_idx ON public.activity USING gin (project_ids);
CREATE INDEX address_groups_project_id_name_idx ON public.address_groups USING btree (project_id, name);
CREATE INDEX application_credentials_project_id_idx ON public.application_credentials USING btree (project_id);
CREATE INDEX backend_needs_cluster_id_stack_idx ON public.backend_needs USING btree (cluster_id, stack);
CREATE INDEX backend_needs_source_idx ON public.backend_needs USING btree (source);
CREATE INDEX bindings_agent_id_idx ON public.bindings USING btree (agent_id);
CREATE INDEX bindings_depends_on_rules_idx ON public.bindings USING btree (depends_on_rules);
CREATE INDEX bindings_segment_id_idx ON public.bindings USING btree (segment_id);
CREATE INDEX bindings_switch_id_idx ON public.bindings USING btree (switch_id);
CREATE INDEX bridge_mappings_network_id_idx ON public.bridge_mappings USING btree (network_id);
CREATE INDEX browser_sessions_expires_at_idx ON public.browser_sessions USING btree (expires_at);
CREATE INDEX browser_sessions_user_id_idx ON public.browser_sessions USING btree (user_id);
CREATE INDEX cluster_manifests_cluster_id_stack_idx ON public.cluster_manifests USING btree (cluster_id, stack);
CREATE INDEX cluster_manifests_services_idx ON public.cluster_manifests USING gin (services) WITH (fastupdate=off);
CREATE INDEX cluster_nodes_interface_id_idx ON public.cluster_nodes USING btree (interface_id);
CREATE INDEX clusters_network_id_idx ON public.clusters USING btree (network_id);
CREATE INDEX combinations_group_ids_idx ON public.combinations USING gin (group_ids);
CREATE INDEX failed_sign_ins_expires_at_idx ON public.failed_sign_ins USING btree (expires_at);
CREATE INDEX fixed_ips_interface_id_idx ON public.fixed_ips USING btree (interface_id);
CREATE UNIQUE INDEX installation_is_one_row ON public.installation USING btree ((true));
CREATE INDEX interfaces_combination_name_id_idx ON public.interfaces USING btree (combination, name, id);
CREATE INDEX interfaces_host_name_idx ON public.interfaces USING btree (host_name);
CREATE INDEX interfaces_network_id_project_id_idx ON public.interfaces USING btree (network_id, project_id);
CREATE INDEX interfaces_project_id_name_idx ON public.interfaces USING btree (project_id, name);
CREATE INDEX memberships_security_group_id_idx ON public.memberships USING btree (security_group_id);
CREATE INDEX networks_project_id_name_idx ON public.networks USING btree (project_id, name);
CREATE UNIQUE INDEX one_default_group_per_project ON public.securitygroups USING btree (project_id) WHERE (name = 'default'::text);
CREATE INDEX origins_project_id_idx ON public.origins USING btree (project_id);
CREATE INDEX role_assignments_project_id_idx ON public.role_assignments USING btree (project_id);
CREATE INDEX security_groups_port_groups_managed_by_idx ON public.security_groups_port_groups USING btree (managed_by);
CREATE INDEX security_groups_port_groups_project_id_name_idx ON public.security_groups_port_groups USING btree (project_id, name);
CREATE INDEX securitygrouprules_expires_at_idx ON public.securitygrouprules USING btree (expires_at);
CREATE INDEX securitygrouprules_port_group_id_idx ON public.securitygrouprules USING btree (port_group_id);
CREATE INDEX securitygrouprules_project_id_idx ON public.securitygrouprules USING btree (project_id);
CREATE INDEX securitygrouprules_remote_address_group_id_idx ON public.securitygrouprules USING btree (remote_address_group_id);
CREATE INDEX securitygrouprules_remote_group_id_idx ON public.securitygrouprules USING btree (remote_group_id);
CREATE INDEX securitygroups_managed_by_idx ON public.securitygroups USING btree (managed_by);
CREATE INDEX securitygroups_project_id_name_idx ON public.securitygroups USING btree (project_id, name);
CREATE INDEX subnets_network_id_idx ON public.subnets USING btree (network_id);
CREATE INDEX subnets_project_id_name_idx ON public.subnets USING btree (project_id, name);
CREATE INDEX tokens_credential_id_idx ON public.tokens USING btree (credential_id);
CREATE INDEX tokens_expires_at_idx ON public.tokens USING btree (expires_at);
CREATE INDEX tokens_parent_hash_idx ON public.tokens USING btree (parent_hash);
CREATE INDEX tokens_project_id_idx ON public.tokens USING btree (project_id);
CREATE INDEX tokens_user_id_idx ON public.tokens USING btree (user_id);
CREATE TRIGGER end_earlier_term BEFORE UPDATE OF generation ON public.installation FOR EACH ROW EXECUTE FUNCTION public.end_earlier_term();
ALTER TABLE ONLY public.activity_changes
    ADD CONSTRAINT activity_changes_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.address_group_rbacs
    ADD CONSTRAINT address_group_rbacs_object_id_fkey FOREIGN KEY (object_id) REFERENCES public.address_groups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.address_group_rbacs
    ADD CONSTRAINT address_group_rbacs_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.address_groups
    ADD CONSTRAINT address_groups_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.address_pairs
    ADD CONSTRAINT address_pairs_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.adoptions
    ADD CONSTRAINT adoptions_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.agent_questions
    ADD CONSTRAINT agent_questions_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.agent_reports
    ADD CONSTRAINT agent_reports_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.application_credentials
    ADD CONSTRAINT application_credentials_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.application_credentials
    ADD CONSTRAINT application_credentials_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.backend_needs
    ADD CONSTRAINT backend_needs_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.balancers
    ADD CONSTRAINT balancers_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id);
ALTER TABLE ONLY public.balancers
    ADD CONSTRAINT balancers_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id);
ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.hosts(id);
ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_segment_id_fkey FOREIGN KEY (segment_id) REFERENCES public.dynamic_segments(id);
ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_switch_id_fkey FOREIGN KEY (switch_id) REFERENCES public.rack_switches(host_id);
ALTER TABLE ONLY public.bridge_mappings
    ADD CONSTRAINT bridge_mappings_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bridge_mappings
    ADD CONSTRAINT bridge_mappings_network_id_fkey FOREIGN KEY (network_id) REFERENCES public.networks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.browser_sessions
    ADD CONSTRAINT browser_sessions_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.browser_sessions
    ADD CONSTRAINT browser_sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cluster_manifests
    ADD CONSTRAINT cluster_manifests_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cluster_nodes
    ADD CONSTRAINT cluster_nodes_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cluster_nodes
    ADD CONSTRAINT cluster_nodes_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_network_id_fkey FOREIGN KEY (network_id) REFERENCES public.networks(id);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.dynamic_segments
    ADD CONSTRAINT dynamic_segments_network_id_fkey FOREIGN KEY (network_id) REFERENCES public.networks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.fixed_ips
    ADD CONSTRAINT fixed_ips_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.fixed_ips
    ADD CONSTRAINT fixed_ips_subnet_id_fkey FOREIGN KEY (subnet_id) REFERENCES public.subnets(id);
ALTER TABLE ONLY public.guardrails
    ADD CONSTRAINT guardrails_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.host_wirings
    ADD CONSTRAINT host_wirings_switch_id_fkey FOREIGN KEY (switch_id) REFERENCES public.rack_switches(host_id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.interfaces
    ADD CONSTRAINT interfaces_network_id_fkey FOREIGN KEY (network_id) REFERENCES public.networks(id);
ALTER TABLE ONLY public.interfaces
    ADD CONSTRAINT interfaces_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_interface_id_fkey FOREIGN KEY (interface_id) REFERENCES public.interfaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_security_group_id_fkey FOREIGN KEY (security_group_id) REFERENCES public.securitygroups(id);
ALTER TABLE ONLY public.network_rbacs
    ADD CONSTRAINT network_rbacs_object_id_fkey FOREIGN KEY (object_id) REFERENCES public.networks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.network_rbacs
    ADD CONSTRAINT network_rbacs_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.networks
    ADD CONSTRAINT networks_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.oidc_identities
    ADD CONSTRAINT oidc_identities_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.port_securities
    ADD CONSTRAINT port_securities_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id);
ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rack_switches
    ADD CONSTRAINT rack_switches_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.role_assignments
    ADD CONSTRAINT role_assignments_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.role_assignments
    ADD CONSTRAINT role_assignments_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.security_group_rbacs
    ADD CONSTRAINT security_group_rbacs_object_id_fkey FOREIGN KEY (object_id) REFERENCES public.securitygroups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.security_group_rbacs
    ADD CONSTRAINT security_group_rbacs_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.security_groups_port_group_rbacs
    ADD CONSTRAINT security_groups_port_group_rbacs_object_id_fkey FOREIGN KEY (object_id) REFERENCES public.security_groups_port_groups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.security_groups_port_group_rbacs
    ADD CONSTRAINT security_groups_port_group_rbacs_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.security_groups_port_groups
    ADD CONSTRAINT security_groups_port_groups_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.security_groups_port_ranges
    ADD CONSTRAINT security_groups_port_ranges_port_group_id_fkey FOREIGN KEY (port_group_id) REFERENCES public.security_groups_port_groups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_port_group_id_fkey FOREIGN KEY (port_group_id) REFERENCES public.security_groups_port_groups(id);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_remote_address_group_id_fkey FOREIGN KEY (remote_address_group_id) REFERENCES public.address_groups(id);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_remote_group_id_fkey FOREIGN KEY (remote_group_id) REFERENCES public.securitygroups(id);
ALTER TABLE ONLY public.securitygrouprules
    ADD CONSTRAINT securitygrouprules_security_group_id_fkey FOREIGN KEY (security_group_id) REFERENCES public.securitygroups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.securitygroups
    ADD CONSTRAINT securitygroups_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.subnets
    ADD CONSTRAINT subnets_network_id_fkey FOREIGN KEY (network_id) REFERENCES public.networks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.subnets
    ADD CONSTRAINT subnets_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_credential_id_fkey FOREIGN KEY (credential_id) REFERENCES public.application_credentials(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_parent_hash_fkey FOREIGN KEY (parent_hash) REFERENCES public.tokens(hash) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_default_project_id_fkey FOREIGN KEY (default_project_id) REFERENCES public.projects(id) ON DELETE SET NULL;

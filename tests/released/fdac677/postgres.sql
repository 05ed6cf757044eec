--
-- PostgreSQL database dump
--

\restrict D4BVlCjQNWEOyJifKYRH3wyQNLs99LONjHLnjKg0gNYL96Pjk6wOQd53BAbNQvx

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: vector; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


--
-- Name: EXTENSION vector; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: phrasevec_collections; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_collections (
    key integer NOT NULL,
    name text NOT NULL,
    composer text NOT NULL,
    item_count bigint NOT NULL,
    revision bigint NOT NULL
);


--
-- Name: phrasevec_collections_key_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.phrasevec_collections ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.phrasevec_collections_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: phrasevec_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_items (
    serial bigint NOT NULL,
    place bigint NOT NULL,
    id_hash bigint NOT NULL,
    document text NOT NULL
);


--
-- Name: phrasevec_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_schema (
    version integer
);


--
-- Name: phrasevec_spaces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_spaces (
    key integer NOT NULL,
    collection bigint NOT NULL,
    fingerprint text NOT NULL,
    revision bigint NOT NULL
);


--
-- Name: phrasevec_spaces_key_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.phrasevec_spaces ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.phrasevec_spaces_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: phrasevec_vectors_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_vectors_1 (
    serial bigint NOT NULL,
    form bigint NOT NULL,
    keys bigint[] NOT NULL,
    facets bigint[] NOT NULL,
    embedding public.vector(16) NOT NULL
);
ALTER TABLE ONLY public.phrasevec_vectors_1 ALTER COLUMN embedding SET STORAGE MAIN;


--
-- Name: phrasevec_vectors_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.phrasevec_vectors_2 (
    serial bigint NOT NULL,
    form bigint NOT NULL,
    keys bigint[] NOT NULL,
    facets bigint[] NOT NULL,
    embedding public.vector(16) NOT NULL
);
ALTER TABLE ONLY public.phrasevec_vectors_2 ALTER COLUMN embedding SET STORAGE MAIN;


--
-- Data for Name: phrasevec_collections; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_collections (key, name, composer, item_count, revision) FROM stdin;
3	empty	gated	0	206158430208
1	things	gated	5	68719476744
2	sums	add	3	137438953475
\.


--
-- Data for Name: phrasevec_items; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_items (serial, place, id_hash, document) FROM stdin;
68719476738	68719476738	8560668622256880939	{"id":"2","text":"tame cat","metadata":{"topic":"animals","legs":4.0,"pet":true}}
68719476739	68719476739	4234405996739212839	{"id":"007","text":"large loan","metadata":{"topic":"money","note":"a\\u0000b 東京"}}
68719476740	68719476740	1307587957278514787	{"id":"hungy lion","text":"hungy lion","metadata":{}}
68719476741	68719476741	-3336076245685921520	{"id":"parsed","text":"chase cat","metadata":{},"tokens":[{"text":"chase","pos":"VERB","head":0,"relation":"root"},{"text":"cat","pos":"THING","head":1,"relation":"dobj"}]}
68719476743	68719476737	1954974163977372031	{"id":"1","text":"wild dogs","metadata":{"topic":"animals","legs":4,"pet":false}}
137438953473	137438953473	-2402490622556418654	{"id":"1","text":"wild dog","metadata":{"topic":"animals","legs":4,"pet":false}}
137438953474	137438953474	5987637437642105721	{"id":"2","text":"tame cat","metadata":{"topic":"animals","legs":4.0,"pet":true}}
137438953475	137438953475	8147661692273319560	{"id":"007","text":"large loan","metadata":{"topic":"money","note":"a\\u0000b 東京"}}
\.


--
-- Data for Name: phrasevec_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_schema (version) FROM stdin;
1
\.


--
-- Data for Name: phrasevec_spaces; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_spaces (key, collection, fingerprint, revision) FROM stdin;
1	1	8b72dc7568ee7182	68719476744
2	2	8b72dc7568ee7182	137438953475
\.


--
-- Data for Name: phrasevec_vectors_1; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_vectors_1 (serial, form, keys, facets, embedding) FROM stdin;
68719476738	4475635009279615138	{-1018981460644862357,7712796451575961367,-2087601509408031307}	{9180685717612195028,-4496450236995179135,-331084270777283001}	[0.4750137,-0.77924865,0.30569205,0.0071707447,-0.10597093,-0.08322812,-0.016232805,0.17722534,0.03730001,-0.04671845,0.041899946,0.07234532,0.034008846,0.09678788,-0.050227094,0.013955563]
68719476739	-8423824796323705908	{-1018981460644862357,2222983197214258758}	{3748755648302760027,-7943701256893839248}	[-0.94541097,-0.13271835,0.15242074,0.011678147,-0.06452536,-0.18400428,0.0072360258,-0.1437253,0.065129586,0.00047733897,0.011881197,0.034590468,0.016160186,-0.012328451,-0.020805787,-0.007696266]
68719476740	-8394429496901101249	{}	{}	[0.46763366,-0.7888333,0.31579697,0.042418603,-0.04999129,-0.1516764,0.028890066,0.15776795,0.0540156,-0.020123195,0.020245327,-0.008066878,0.019563368,-0.028026443,0.010079888,-0.03515802]
68719476741	-6221107498841847245	{}	{}	[0.43174073,-0.7696907,0.30872825,0.008309073,0.2364786,0.1043433,-0.06993291,-0.2035912,-0.03934603,0.0011924268,0.0962963,0.012737891,-0.021598196,-0.01206451,0.020675806,-0.024902554]
68719476743	-8561393267290304929	{-1018981460644862357,7712796451575961367,-2087601509408031307}	{9180685717612195028,-4496450236995179135,-7899482929398520344}	[0.44951552,-0.77275854,0.28911376,0.012235498,-0.32378843,0.05991086,-0.0007419169,-0.018552935,0.03429214,-0.021806732,0.03599621,0.025841413,0.027745407,0.044200573,-0.024617981,-0.036415905]
\.


--
-- Data for Name: phrasevec_vectors_2; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.phrasevec_vectors_2 (serial, form, keys, facets, embedding) FROM stdin;
137438953473	-1209452311851342051	{-1018981460644862357,7712796451575961367,-2087601509408031307}	{9180685717612195028,-4496450236995179135,-7899482929398520344}	[0.4581713,-0.78632104,0.3033837,0.0030942264,-0.2538883,-0.040191375,0.03713682,0.08662307,0.046434756,0.009270473,-0.02781752,-0.027841935,0.012389112,0.003124744,-0.021677893,-0.018583667]
137438953474	4475635009279615138	{-1018981460644862357,7712796451575961367,-2087601509408031307}	{9180685717612195028,-4496450236995179135,-331084270777283001}	[0.45586494,-0.78236276,0.3018565,-0.009308449,-0.206326,-0.057073694,0.018345121,0.13661452,0.07050415,-0.058319367,0.07913316,0.055307146,0.024641348,0.062146924,-0.043258242,-0.005480893]
137438953475	-8423824796323705908	{-1018981460644862357,2222983197214258758}	{3748755648302760027,-7943701256893839248}	[-0.9413214,-0.11859167,0.15195525,0.0074119796,-0.066688456,-0.22234,0.044394422,-0.13351245,-0.018249178,0.0037156714,0.022197211,0.022197211,0.0074313427,-0.036943715,-0.0074507063,0.014765867]
\.


--
-- Name: phrasevec_collections_key_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.phrasevec_collections_key_seq', 4, true);


--
-- Name: phrasevec_spaces_key_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.phrasevec_spaces_key_seq', 2, true);


--
-- Name: phrasevec_collections phrasevec_collections_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_collections
    ADD CONSTRAINT phrasevec_collections_name_key UNIQUE (name);


--
-- Name: phrasevec_collections phrasevec_collections_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_collections
    ADD CONSTRAINT phrasevec_collections_pkey PRIMARY KEY (key);


--
-- Name: phrasevec_items phrasevec_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_items
    ADD CONSTRAINT phrasevec_items_pkey PRIMARY KEY (serial);


--
-- Name: phrasevec_items phrasevec_items_place_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_items
    ADD CONSTRAINT phrasevec_items_place_key UNIQUE (place);


--
-- Name: phrasevec_spaces phrasevec_spaces_collection_fingerprint_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_spaces
    ADD CONSTRAINT phrasevec_spaces_collection_fingerprint_key UNIQUE (collection, fingerprint);


--
-- Name: phrasevec_spaces phrasevec_spaces_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_spaces
    ADD CONSTRAINT phrasevec_spaces_pkey PRIMARY KEY (key);


--
-- Name: phrasevec_vectors_1 phrasevec_vectors_1_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_vectors_1
    ADD CONSTRAINT phrasevec_vectors_1_pkey PRIMARY KEY (serial);


--
-- Name: phrasevec_vectors_2 phrasevec_vectors_2_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.phrasevec_vectors_2
    ADD CONSTRAINT phrasevec_vectors_2_pkey PRIMARY KEY (serial);


--
-- Name: phrasevec_items_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX phrasevec_items_by_id ON public.phrasevec_items USING btree (id_hash);


--
-- Name: phrasevec_vectors_1_facets_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX phrasevec_vectors_1_facets_idx ON public.phrasevec_vectors_1 USING gin (facets) WITH (gin_pending_list_limit='256');


--
-- Name: phrasevec_vectors_1_form_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX phrasevec_vectors_1_form_idx ON public.phrasevec_vectors_1 USING btree (form);


--
-- Name: phrasevec_vectors_2_facets_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX phrasevec_vectors_2_facets_idx ON public.phrasevec_vectors_2 USING gin (facets) WITH (gin_pending_list_limit='256');


--
-- Name: phrasevec_vectors_2_form_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX phrasevec_vectors_2_form_idx ON public.phrasevec_vectors_2 USING btree (form);


--
-- PostgreSQL database dump complete
--

\unrestrict D4BVlCjQNWEOyJifKYRH3wyQNLs99LONjHLnjKg0gNYL96Pjk6wOQd53BAbNQvx


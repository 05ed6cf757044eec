# Set PHRASEVEC_API_KEY and POSTGRES_PASSWORD, in the environment or in deploy/.env, then:
#   docker compose --file deploy/compose.yaml up --build
name: phrasevec

services:
  phrasevec:
    build: ..
    image: phrasevec
    pull_policy: build
    environment:
      PHRASEVEC_API_KEY: ${PHRASEVEC_API_KEY:?set it to the key that clients will send}
      PHRASEVEC_DATABASE_URL: postgresql://phrasevec@database/phrasevec
      # Outside the URL, a password needs no escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it to a password for the database}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    cpus: 2
    mem_limit: 2g
    stop_grace_period: 25s # more than PHRASEVEC_DRAIN_SECONDS plus PHRASEVEC_STOP_SECONDS
    restart: unless-stopped

  database:
    image: pgvector/pgvector:0.8.1-pg18
    environment:
      POSTGRES_USER: phrasevec
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql
    shm_size: 1g
    healthcheck:
      # Over TCP, because the server that first sets up the database listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, phrasevec]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped

volumes:
  database:
  prometheus:

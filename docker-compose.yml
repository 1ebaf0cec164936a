# Copy .env.example to .env and fill it in, then: docker compose up -d --build
name: pingjiao

x-site: &site
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://pingjiao@postgres:5432/pingjiao
    PGPASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
    PINGJIAO_SECRET_KEY: ${PINGJIAO_SECRET_KEY:?Set it in .env}
    PINGJIAO_URL: ${PINGJIAO_URL:?Set it in .env}
    # These are passed on if .env sets them.
    PINGJIAO_SMTP_HOST:
    PINGJIAO_SMTP_PORT:
    PINGJIAO_SMTP_SECURITY:
    PINGJIAO_SMTP_USER:
    PINGJIAO_SMTP_PASSWORD:
    PINGJIAO_MAIL_FROM:
    PINGJIAO_CAS_URL:
    PINGJIAO_CAS_VERSION:
    PINGJIAO_CAS_ATTRIBUTE:
    PINGJIAO_CAS_LABEL:
    PINGJIAO_OIDC_ISSUER:
    PINGJIAO_OIDC_CLIENT_ID:
    PINGJIAO_OIDC_CLIENT_SECRET:
    PINGJIAO_OIDC_CLAIM:
    PINGJIAO_OIDC_SCOPE:
    PINGJIAO_OIDC_LABEL:
    PINGJIAO_SWEEP_SECONDS:
    PINGJIAO_JOB_QUIET_SECONDS:
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  migrate:
    <<: *site
    command: [pingjiao, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *site
    command: [pingjiao, serve, --host, 0.0.0.0, --port, "8000", --processes, "${WEB_PROCESSES:-2}"]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *site
    command: [pingjiao, worker, --processes, "${WORKER_PROCESSES:-2}"]
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, pingjiao, worker, --ping]
      interval: 1m
      timeout: 30s
      start_period: 30s

  beat:
    <<: *site
    command: [pingjiao, beat]
    healthcheck:
      test: [CMD, pingjiao, beat, --ping]
      interval: 1m
      timeout: 30s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    # With the usual settings, a failed statement is logged with the answers in it, and old
    # versions of the ballot boxes linger in used files of the write-ahead log.
    command:
      [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, wal_recycle=off]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${DATABASE_SUPERUSER_PASSWORD:?Set it in .env}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    configs:
      - {source: role, target: /docker-entrypoint-initdb.d/role.sql}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, pingjiao]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    restart: unless-stopped
    # It carries only the ids of jobs, and the sweep sends lost ones again, so it keeps no files.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      retries: 12

configs:
  # The site's role owns its database and is no superuser, which could read old ballot boxes.
  role:
    content: |
      \getenv password DATABASE_PASSWORD
      CREATE ROLE pingjiao LOGIN PASSWORD :'password';
      CREATE DATABASE pingjiao OWNER pingjiao;

volumes:
  database:

# Pansa on PostgreSQL and Redis; see docs/deployment.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --detach --scale worker=4
#   docker compose exec web pansa user add admin --admin
name: pansa

x-unprivileged: &unprivileged
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [inside]
  restart: unless-stopped
  logging:
    driver: local

x-settings: &settings
  PANSA_DATABASE_URL: postgresql://pansa@postgres:5432/pansa
  PANSA_REDIS_URL: redis://redis:6379/0
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env; there is no default}

x-pansa: &pansa
  <<: *unprivileged
  build: .
  user: "10001:10001"
  env_file:
    - {path: .env, required: false}
  environment: *settings
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  migrate:
    <<: *pansa
    command: [pansa, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *pansa
    command: [pansa, web, --host, 0.0.0.0, --port, "8000"]
    networks: [inside, default]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    volumes: [backups:/backups]
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - from http.client import HTTPConnection as C; c = C("127.0.0.1", 8000); c.request("GET", "/healthz"); exit(c.getresponse().status != 200)
      start_period: 30s

  worker:
    <<: *pansa
    command: [pansa, worker]
    environment:
      <<: *settings
      PANSA_SANDBOX: landlock
      # One program at a time in each, so run one for each core.
      PANSA_WORKERS: ${PANSA_WORKERS:-1}
    deploy: {replicas: 2}
    cpu_shares: 655  # against the others' 1024: pages come first, and grading is not starved
    healthcheck:
      test:
        - CMD-SHELL
        - find "$$PANSA_DATA_DIR/worker-heartbeat" -newermt "10 seconds ago" | grep -q .
      start_period: 30s

  postgres:
    <<: *unprivileged
    image: postgres:17
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: pansa
      POSTGRES_DB: pansa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env; there is no default}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which the server that makes the first database does not offer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, pansa]
      interval: 3s
      start_period: 60s

  redis:
    <<: *unprivileged
    image: redis:8
    user: redis
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 3s
      start_period: 30s

networks:
  inside: {internal: true}

volumes:
  backups:
  database:

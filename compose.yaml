# Untested: see docs/deploying.md. Set POSTGRES_PASSWORD and TOURSCOUT_SECRET_KEY first.
x-tourscout: &tourscout
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://tourscout:${POSTGRES_PASSWORD:?}@database/tourscout
    REDIS_URL: redis://broker
    TOURSCOUT_SECRET_KEY: ${TOURSCOUT_SECRET_KEY:?}
    TOURSCOUT_PUBLIC_URL: ${TOURSCOUT_PUBLIC_URL:-}
    TOURSCOUT_CRAWL_CONTACT: ${TOURSCOUT_CRAWL_CONTACT:-}
    TOURSCOUT_TRUSTED_PROXY: "*"  # the port is published on loopback alone
    TOURSCOUT_LOG_FORMAT: json
  depends_on:
    migrate: {condition: service_completed_successfully}
    broker: {condition: service_started}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tourscout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tourscout]
      interval: 2s
      retries: 30
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
  migrate:
    <<: *tourscout
    restart: "no"
    command: [migrate]
    depends_on:
      database: {condition: service_healthy}
  web:
    <<: *tourscout
    command: [serve, --web-only, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *tourscout
    command: [worker, --queues, crawl, tag]
    security_opt: [seccomp=unconfined]  # Chromium's sandbox needs user namespaces
  jobs:
    <<: *tourscout
    command: [worker, --queues, jobs]
  scheduler:  # exactly one; worker and jobs may be scaled
    <<: *tourscout
    command: [worker, --queues, sweep, --scheduler]

volumes:
  database:

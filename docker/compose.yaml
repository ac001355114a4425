# Settings go into a file named .env beside this one; see docs/operations.md.
x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-firstday: &firstday
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://firstday@postgres:5432/firstday
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}
    REDIS_URL: redis://redis:6379/0
    FIRSTDAY_URL: ${FIRSTDAY_URL:-}
    FIRSTDAY_HOSTS: web
    FIRSTDAY_METRICS_TOKEN: ${FIRSTDAY_METRICS_TOKEN:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, firstday, health]
    interval: 60s
    timeout: 30s
    start_period: 120s

services:
  web:
    <<: *firstday
    command: [web, --bind, "0.0.0.0:8000"]
    ports:
      - "127.0.0.1:${FIRSTDAY_PORT:-8000}:8000"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 10s
      start_period: 120s

  # Runs the models. Any number of these share an analysis.
  worker:
    <<: *firstday
    command: [worker, --queue, long]

  quick-worker:
    <<: *firstday
    command: [worker, --queue, quick]

  network-worker:
    <<: *firstday
    command: [worker, --queue, network]

  beat:
    <<: *firstday
    command: [scheduler]

  postgres:
    <<: *service
    image: postgres:15
    shm_size: 256m
    environment:
      POSTGRES_USER: firstday
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that the image runs while it sets up answers on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, firstday]
      interval: 5s
      retries: 30

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s
      retries: 30

volumes:
  data:
  postgres:
  redis:

# The parts of `birdsnap up`, each in a container. Settings go in .env: see docs/operating.md.
name: birdsnap

x-birdsnap: &birdsnap
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://birdsnap:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres/birdsnap
    REDIS_URL: redis://redis
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-patient: &patient
  interval: 30s
  timeout: 15s
  start_period: 10m # The first start downloads the networks.

services:
  web:
    <<: *birdsnap
    command: up --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *patient
      test: python -c "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"

  worker:
    <<: *birdsnap
    command: up --only worker
    healthcheck:
      <<: *patient
      test: celery --app birdsnap inspect ping --destination identify@$$(hostname)

  jobs:
    <<: *birdsnap
    command: up --only jobs
    healthcheck:
      <<: *patient
      test: celery --app birdsnap inspect ping --destination jobs@$$(hostname)

  scheduler:
    <<: *birdsnap
    command: up --only scheduler
    healthcheck:
      <<: *patient
      test: >-
        python -c "import os, redis;
        assert redis.from_url(os.environ['REDIS_URL']).exists('birdsnap:scheduler-running')"

  postgres:
    image: postgres:18
    user: postgres
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: birdsnap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username birdsnap
      interval: 5s

  redis:
    image: valkey/valkey:9
    user: valkey
    restart: unless-stopped
    command: valkey-server --appendonly yes
    volumes:
      - redis:/data
    healthcheck:
      test: valkey-cli ping | grep PONG
      interval: 5s

  https:
    profiles: [https]
    build:
      dockerfile_inline: |
        FROM caddy:2
        RUN chown -R nobody /data /config
        USER nobody
    restart: unless-stopped
    command: caddy reverse-proxy --from ${BIRDSNAP_HOSTS:-localhost} --to web:8000
    ports:
      - 80:80
      - 443:443
    volumes:
      - certificates:/data
    depends_on: [web]

volumes:
  data:
  cache:
  postgres:
  redis:
  certificates:

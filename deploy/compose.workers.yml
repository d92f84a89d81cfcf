# Workers alone, for a host that joins a stack running elsewhere:
#   PUNWRIGHT_REDIS_URL=... docker compose -f deploy/compose.workers.yml up --build classify
name: punwright-workers

x-worker: &worker
  restart: unless-stopped
  init: true
  user: punwright
  environment:
    PUNWRIGHT_REDIS_URL: ${PUNWRIGHT_REDIS_URL:?give the URL of the stack's Redis}
  volumes: [models:/cache, "${PUNWRIGHT_CERTIFICATES:-certificates}:/certificates:ro"]
  stop_grace_period: 30s

x-health: &health
  interval: 15s
  timeout: 10s
  start_period: 20m

services:
  augment:
    <<: *worker
    build: {context: .., dockerfile: deploy/Dockerfile, args: {EXTRA: augment}}
    command: [worker, augment]
    healthcheck: {<<: *health, test: [CMD, punwright, health, augment]}

  filter:
    <<: *worker
    build: {context: .., dockerfile: deploy/Dockerfile, args: {EXTRA: filter}}
    command: [worker, filter]
    healthcheck: {<<: *health, test: [CMD, punwright, health, filter]}

  classify:
    <<: *worker
    build: {context: .., dockerfile: deploy/Dockerfile, args: {EXTRA: classify}}
    command: [worker, classify]
    healthcheck: {<<: *health, test: [CMD, punwright, health, classify]}

  funniness:
    <<: *worker
    build: {context: .., dockerfile: deploy/Dockerfile, args: {EXTRA: funniness}}
    command: [worker, funniness]
    healthcheck: {<<: *health, test: [CMD, punwright, health, funniness]}

  phonetic:
    <<: *worker
    build: {context: .., dockerfile: deploy/Dockerfile, args: {EXTRA: phonetic}}
    command: [worker, phonetic]
    healthcheck: {<<: *health, test: [CMD, punwright, health, phonetic]}

volumes:
  models:
  certificates:

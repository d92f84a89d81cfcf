name: punwright

x-part: &part
  restart: unless-stopped
  init: true
  user: punwright
  volumes: [secrets:/secrets:ro]
  depends_on:
    redis: {condition: service_healthy}

x-environment: &environment
  PUNWRIGHT_SECRETS_DIR: /secrets

x-worker: &worker
  <<: *part
  environment:
    <<: *environment
    PUNWRIGHT_DEVICE: cpu
  volumes: [models:/cache, secrets:/secrets:ro]
  stop_grace_period: 30s

x-gpu-worker: &gpu-worker
  <<: *worker
  profiles: [gpu]
  environment:
    <<: *environment
    PUNWRIGHT_DEVICE: cuda
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 3
  # The first start downloads and converts models.
  start_period: 20m

services:
  secrets:
    image: redis:8-alpine
    entrypoint: [sh, /make-secrets, /secrets]
    volumes: [secrets:/secrets, ./deploy/make-secrets:/make-secrets:ro]
    network_mode: none

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    user: redis
    command: [redis-server, /etc/redis.conf]
    volumes: [redis:/data, secrets:/secrets:ro, ./deploy/redis.conf:/etc/redis.conf:ro]
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis_password) redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 1m

  gateway:
    <<: *part
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: gateway}}
    command: [gateway]
    environment:
      <<: *environment
      PUNWRIGHT_GATEWAY_HOST: 0.0.0.0
      PUNWRIGHT_API_KEY: ${PUNWRIGHT_API_KEY:-}
      PUNWRIGHT_FLOWER_PORT: ${PUNWRIGHT_FLOWER_PORT:-5555}
    ports: ["127.0.0.1:${PUNWRIGHT_GATEWAY_PORT:-8000}:8000"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/healthz').raise_for_status()"]

  flower:
    <<: *part
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: flower}}
    command: [flower]
    environment:
      <<: *environment
      PUNWRIGHT_FLOWER_HOST: 0.0.0.0
      PUNWRIGHT_FLOWER_PASSWORD: ${PUNWRIGHT_FLOWER_PASSWORD:-}
    ports: ["127.0.0.1:${PUNWRIGHT_FLOWER_PORT:-5555}:5555"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:5555/healthcheck').raise_for_status()"]

  augment:
    <<: *worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: augment}}
    command: [worker, augment]
    healthcheck: {<<: *health, test: [CMD, punwright, health, augment]}

  filter:
    <<: *worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: filter}}
    command: [worker, filter]
    healthcheck: {<<: *health, test: [CMD, punwright, health, filter]}

  classify:
    <<: *worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: classify}}
    command: [worker, classify]
    healthcheck: {<<: *health, test: [CMD, punwright, health, classify]}

  funniness:
    <<: *worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: funniness}}
    command: [worker, funniness]
    healthcheck: {<<: *health, test: [CMD, punwright, health, funniness]}

  phonetic:
    <<: *worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: phonetic}}
    command: [worker, phonetic]
    healthcheck: {<<: *health, test: [CMD, punwright, health, phonetic]}

  augment-gpu:
    <<: *gpu-worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: "augment,cuda"}}
    command: [worker, augment]
    healthcheck: {<<: *health, test: [CMD, punwright, health, augment]}

  filter-gpu:
    <<: *gpu-worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: filter}}
    command: [worker, filter]
    healthcheck: {<<: *health, test: [CMD, punwright, health, filter]}

  classify-gpu:
    <<: *gpu-worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: classify}}
    command: [worker, classify]
    healthcheck: {<<: *health, test: [CMD, punwright, health, classify]}

  funniness-gpu:
    <<: *gpu-worker
    build: {context: ., dockerfile: deploy/Dockerfile, args: {EXTRA: funniness}}
    command: [worker, funniness]
    healthcheck: {<<: *health, test: [CMD, punwright, health, funniness]}

volumes:
  redis:
  models:
  secrets:

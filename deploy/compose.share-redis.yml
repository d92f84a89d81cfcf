# Publishes Redis for workers on other hosts. Its traffic is not encrypted, so name an address on
# a private network or a VPN:
#   PUNWRIGHT_REDIS_ADDRESS=10.0.0.5 docker compose -f docker-compose.yml -f deploy/compose.share-redis.yml up
services:
  redis:
    ports: ["${PUNWRIGHT_REDIS_ADDRESS:?name the address to publish Redis on}:6379:6379"]

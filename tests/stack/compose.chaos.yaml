# Over compose.yaml in the chaos test: engines and a model that always say the same, and a port on Redis.
x-steady: &steady
  image: ${IMAGE}
  init: true
  volumes: ["./tests/stack/steady.py:/steady.py:ro", "secrets:/secrets:ro"]

services:
  stand-ins:
    <<: *steady
    entrypoint: [python, -P, /steady.py, web]
    ports: ["127.0.0.1:${WEB_PORT}:8900"]

  ollama:
    <<: *steady
    entrypoint: [python, -P, /steady.py, model]
    healthcheck: { test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/11434"] }

  redis:
    ports: ["127.0.0.1:${REDIS_PORT}:6379"]

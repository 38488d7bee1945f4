# Over compose.yaml in the stack test: the stand-in web, and an Ollama made from this checkout's own.
services:
  stand-ins:
    image: ${IMAGE}
    init: true
    entrypoint: [python, -m, answer_evidence.demo.web, --host, 0.0.0.0, --port, "8900"]
    ports: ["127.0.0.1:${WEB_PORT}:8900"]

  ollama:
    image: ${IMAGE}
    user: root
    entrypoint: [ollama, serve]
    environment:
      PATH: /opt/ollama/bin:/usr/bin:/bin
      OLLAMA_HOST: 0.0.0.0
      OLLAMA_MODELS: /opt/ollama-models
      OLLAMA_NOPRUNE: "1"
    volumes: ["${OLLAMA_PREFIX}:/opt/ollama:ro", "./.tools/ollama-models:/opt/ollama-models:ro"]

# Uses the Ollama that runs on the host, and starts none.
x-host-ollama: &host-ollama
  extra_hosts: ["host.docker.internal:host-gateway"]
  environment:
    EVIDENCE_OLLAMA_URL: ${EVIDENCE_OLLAMA_URL:-http://host.docker.internal:11434}

services:
  ollama:
    profiles: [unused]
  gpu: *host-ollama
  default: *host-ollama
  producer: *host-ollama

# Set ONTOKOM_PASSWORD and ONTOKOM_TOKEN, then: docker compose -f docker/compose.yaml up -d
name: ontokom

services:
  fuseki:
    build: { context: .., dockerfile: docker/Dockerfile, target: fuseki }
    command: ["--port", "3030"]
    environment:
      ONTOKOM_PASSWORD: ${ONTOKOM_PASSWORD:?set it to the password for writes to Fuseki}
    ports: ["127.0.0.1:3030:3030"]
    volumes: ["store:/store"]
    healthcheck:
      test: ["CMD", "curl", "-fsS", "http://127.0.0.1:3030/$$/ping"]
      interval: 10s
      start_period: 30s
    restart: unless-stopped

  daemon:
    build: { context: .., dockerfile: docker/Dockerfile, target: daemon }
    command: ["--every", "${EVERY:-15m}", "--host", "0.0.0.0", "--port", "8377"]
    environment:
      ONTOKOM_STORE: http://fuseki:3030/ds
      ONTOKOM_USER: ontokom
      ONTOKOM_PASSWORD: ${ONTOKOM_PASSWORD}
      ONTOKOM_NOTIFY: ${ONTOKOM_NOTIFY:-}
      ONTOKOM_TOKEN: ${ONTOKOM_TOKEN:?set it to a secret of 16 characters or more for the review page}
    ports: ["127.0.0.1:8377:8377"]
    volumes: ["project:/project"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8377/healthz')"]
      interval: 30s
      start_period: 5m
    depends_on:
      fuseki: { condition: service_healthy }
    restart: unless-stopped

volumes:
  store:
  project:

# PostgreSQL and SearXNG for a whereat gateway; see docs/gateway-deploy.md.
# Not run by this project's tests, which use PostgreSQL from conda-forge and a stand-in for SearXNG.
name: whereat

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: whereat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a random value}
    ports: ["127.0.0.1:5432:5432"]
    shm_size: 1gb
    volumes: ["${POSTGRES_VOLUME:-postgres}:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, -U, whereat]
      interval: 10s

  searxng:
    image: searxng/searxng:latest
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it to a random value}
    ports: ["127.0.0.1:8080:8080"]
    configs:
      - source: searxng
        target: /etc/searxng/settings.yml

configs:
  searxng:
    content: |
      use_default_settings: true
      search:
        formats: [html, json]

volumes:
  postgres:

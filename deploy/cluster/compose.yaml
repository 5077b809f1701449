# Two bots, PostgreSQL and a proxy. See docs/cluster.md.
# Checked with `docker compose config`, but NOT RUN: no Docker engine was at hand.
name: solitaire

x-bot: &bot
  build: ../..
  restart: unless-stopped
  # A graceful shutdown takes up to 45 s.
  stop_grace_period: 60s
  environment:
    DISCORD_TOKEN: ${DISCORD_TOKEN:?set it in .env}
    SOLITAIRE_DATABASE: postgres://solitaire@postgres/solitaire?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    SOLITAIRE_INTERACTIONS_LISTEN: :8080
    SOLITAIRE_LISTEN: :9090
  depends_on:
    postgres:
      condition: service_healthy

services:
  bot1: *bot
  bot2: *bot

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: solitaire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=solitaire]
      interval: 2s
      retries: 30

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:?set it in .env}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  postgres:
  certificates:

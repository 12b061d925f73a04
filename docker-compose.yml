# voiced with PostgreSQL, Redis and local speech. Secrets come from the environment or from .env: see docs/running.md.
name: voiced

x-voiced: &voiced
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  voiced:
    <<: *voiced
    command: [serve]
    environment:
      VOICED_DATABASE_URL: postgres://voiced:${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 24}@postgres:5432/voiced?sslmode=disable
      VOICED_REDIS_URL: redis://:${REDIS_PASSWORD:?set it to the output of openssl rand -hex 24}@redis:6379/0
      VOICED_STT_URL: ${VOICED_STT_URL:-ws://speech:8080/v1/listen}
      VOICED_TTS_URL: ${VOICED_TTS_URL:-ws://speech:8080/tts/websocket}
      VOICED_API_TOKEN: ${VOICED_API_TOKEN:?set it to the output of openssl rand -hex 24}
      VOICED_EMBED_URL: ${VOICED_EMBED_URL:-local}
      # Passed on when they are set.
      HF_ENDPOINT:
      VOICED_EMBED_KEY:
      VOICED_EMBED_MODEL:
      VOICED_ALLOW_PRIVATE:
      VOICED_SECRET_KEY:
      VOICED_PUBLIC_URL:
      VOICED_TWILIO_AUTH_TOKEN:
      VOICED_STT_KEY:
      VOICED_TTS_KEY:
      VOICED_TTS_VOICE:
      VOICED_TTS_MODEL:
      VOICED_TTS_VERSION:
      VOICED_TTS_CONTEXTS:
      VOICED_MAX_CALLS:
      VOICED_LOG_LEVEL:
    volumes:
      - models:/var/cache/voiced
    ports:
      - ${VOICED_PUBLISH:-127.0.0.1:8080}:8080
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/readyz"]
      interval: 10s
      timeout: 3s
      start_period: 30s
    stop_grace_period: 80s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      speech: { condition: service_healthy }

  speech:
    <<: *voiced
    command: [speech]
    environment:
      HF_ENDPOINT:
      VOICED_SPEECH_WHISPER:
    volumes:
      - models:/var/cache/voiced
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/healthz"]
      interval: 10s
      timeout: 3s
      start_period: 30m # The first start downloads the models.

  postgres:
    image: pgvector/pgvector:0.8.6-pg18
    restart: unless-stopped
    # Details and statements in the log would quote callers' data.
    command: [postgres, -c, wal_level=logical, -c, max_slot_wal_keep_size=4GB, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: voiced
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 24}
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first-run set-up answers on the socket before it has finished.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, voiced]
      interval: 5s
      timeout: 3s
      start_period: 1m
    stop_grace_period: 1m

  redis:
    image: redis:8.8.0
    restart: unless-stopped
    # Nothing is saved: PostgreSQL has all that Redis holds.
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD:?set it to the output of openssl rand -hex 24}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it to the output of openssl rand -hex 24}
    tmpfs: [/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s

volumes:
  models:
  postgres:

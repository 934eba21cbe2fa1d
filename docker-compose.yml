# docker compose up --build
#
# The games are then at http://127.0.0.1:8000, and Prometheus at http://127.0.0.1:9090.
# docs/deploying.md says what to set for a public site.

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local # rotates, where the default fills the disk

# A mount needs some source. The programs are told of it only where GAMES is set.
x-games: &games
  type: bind
  source: "${GAMES:-./examples/games}"
  target: /games
  read_only: true
  bind: { create_host_path: false }

services:
  # Runs once before the others. It is root because new volumes are root's, and its group is the one that
  # may read the secrets. Each has its own volume, so that a service sees only those that it needs.
  secrets:
    <<: *confined
    build: .
    command: [make-secrets, /secrets/keys/value, /secrets/token/value, /secrets/redis/value]
    user: "0:10001"
    restart: "no"
    network_mode: none
    healthcheck:
      disable: true
    volumes:
      - keys:/secrets/keys
      - token:/secrets/token
      - redis-password:/secrets/redis

  redis:
    <<: *confined
    image: redis:7.4-bookworm
    # The settings come on standard input, which keeps the password off the command line.
    command:
      - sh
      - -ec
      - |
        password=$$(cat /secrets/redis/value)
        exec redis-server - <<END
        bind 0.0.0.0
        port 6379
        requirepass $$password
        dir /data
        appendonly yes
        appendfsync always
        save ""
        maxmemory ${REDIS_MAXMEMORY:-1gb}
        maxmemory-policy noeviction
        END
    user: "999:999"
    group_add: ["10001"]
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis/value) redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s
      start_period: 60s
    volumes:
      - redis:/data
      - redis-password:/secrets/redis:ro
    networks: [ledger]
    depends_on:
      secrets: { condition: service_completed_successfully }

  verifier:
    <<: *confined
    build: .
    environment:
      VERIFIER_AUDIENCE: "${VERIFIER_AUDIENCE:-localhost}"
      VERIFIER_WORKERS: "${VERIFIER_WORKERS:-2}"
      VERIFIER_GAMES: "${GAMES:+/games}"
      VERIFIER_SEAL_WITHIN: "10"
      VERIFIER_REDIS: redis://redis:6379
      VERIFIER_REDIS_PASSWORD_FILE: /secrets/redis/value
      VERIFIER_KEYS_FILE: /secrets/keys/value
      VERIFIER_TOKEN_FILE: /secrets/token/value
    stop_grace_period: 25s
    volumes:
      - *games
      - verifier-scratch:/data
      - keys:/secrets/keys:ro
      - token:/secrets/token:ro
      - redis-password:/secrets/redis:ro
    networks: [ledger, backend]
    depends_on:
      redis: { condition: service_healthy }

  leaderboard:
    <<: *confined
    build: .
    command: [leaderboard, serve]
    environment:
      LEADERBOARD_PUBLIC_URL: "${LEADERBOARD_PUBLIC_URL:-}"
      LEADERBOARD_VERIFIER: http://verifier:8080
      LEADERBOARD_GAMES: "${GAMES:+/games}"
      LEADERBOARD_TITLE: "${LEADERBOARD_TITLE:-}"
      LEADERBOARD_LOGO: "${LEADERBOARD_LOGO:-}"
      LEADERBOARD_DEFAULT_LOOK: "${LEADERBOARD_DEFAULT_LOOK:-}"
      LEADERBOARD_BUILT_IN: "${LEADERBOARD_BUILT_IN:-}"
      LEADERBOARD_NO_WALLETS: "${LEADERBOARD_NO_WALLETS:-}"
      LEADERBOARD_ALLOW_ORIGIN: "${LEADERBOARD_ALLOW_ORIGIN:-}"
      LEADERBOARD_DESK_URL: "${LEADERBOARD_DESK_URL:-}"
      LEADERBOARD_MODERATORS: "${LEADERBOARD_MODERATORS:-}"
      LEADERBOARD_METRICS_HOST: 0.0.0.0
      LEADERBOARD_METRICS_PORT: "9101"
      LEADERBOARD_TRUSTED_PROXIES: "${LEADERBOARD_TRUSTED_PROXIES:-}"
      VERIFIER_TOKEN_FILE: /secrets/token/value
    healthcheck:
      test: [CMD, probe, leaderboard]
    ports: ["${PUBLISH_ON:-127.0.0.1}:8000:8000"]
    volumes:
      - *games
      - boards:/data
      - token:/secrets/token:ro
    networks: [backend, default]
    depends_on:
      verifier: { condition: service_healthy }

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    user: "65534:65534"
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    networks: [backend, default]
    depends_on:
      verifier: { condition: service_started }

networks:
  ledger: { internal: true }
  backend: { internal: true }

volumes:
  keys:
  token:
  redis-password:
  redis:
  verifier-scratch:
  boards:
  prometheus:

# Two leaderboards on PostgreSQL, behind one address. It goes on top of docker-compose.yml:
#
# docker compose --file docker-compose.yml --file deploy/postgres/compose.yml up --build
#
# docs/deploying.md says how to bring the boards of a single leaderboard along.

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local

x-games: &games
  type: bind
  source: "${GAMES:-./examples/games}"
  target: /games
  read_only: true
  bind: { create_host_path: false }

x-settings: &settings
  LEADERBOARD_DATABASE: postgresql://leaderboard@postgres:5432/postgres
  LEADERBOARD_DATABASE_PASSWORD_FILE: /secrets/postgres/value
  LEADERBOARD_PUBLIC_URL: "${LEADERBOARD_PUBLIC_URL:-}"
  LEADERBOARD_VERIFIER: http://verifier:8080
  LEADERBOARD_TRUSTED_PROXIES: "${BALANCER_SUBNET:-172.29.214.0/28},${LEADERBOARD_TRUSTED_PROXIES:-}"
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
  VERIFIER_TOKEN_FILE: /secrets/token/value

x-leaderboard: &leaderboard
  <<: *confined
  build: .
  command: [leaderboard, serve]
  stop_grace_period: 60s # A duel whose page cannot move to the other process is played out.
  healthcheck:
    test: [CMD, probe, leaderboard]
  volumes:
    - *games
    - token:/secrets/token:ro
    - postgres-password:/secrets/postgres:ro
  networks: [backend, database, balanced]
  depends_on:
    verifier: { condition: service_healthy }
    postgres: { condition: service_healthy }

services:
  secrets:
    command: [make-secrets, /secrets/keys/value, /secrets/token/value, /secrets/redis/value, /secrets/postgres/value]
    volumes:
      - postgres-password:/secrets/postgres

  postgres:
    <<: *confined
    image: postgres:17-bookworm
    # The folder gets its name only once it is whole, so a first start that is cut short can be repeated.
    command:
      - sh
      - -ec
      - |
        cd /var/lib/postgresql/data
        if [ ! -d cluster ]; then
          rm -rf new
          initdb --pgdata new --username leaderboard --pwfile /secrets/postgres/value --auth scram-sha-256 --encoding UTF8
          echo "host all all all scram-sha-256" >>new/pg_hba.conf
          mv new cluster
        fi
        exec postgres -D cluster -h 0.0.0.0 -p 5432 -k ""
    user: "999:999"
    group_add: ["10001"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, leaderboard, --dbname, postgres]
      interval: 5s
      start_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-password:/secrets/postgres:ro
    networks: [database]
    depends_on:
      secrets: { condition: service_completed_successfully }

  # The single leaderboard no longer starts. It keeps its volume, and can copy its boards to PostgreSQL.
  leaderboard:
    profiles: [copy]
    environment:
      LEADERBOARD_DATABASE_PASSWORD_FILE: /secrets/postgres/value
    volumes:
      - postgres-password:/secrets/postgres:ro
    networks: [backend, default, database]
    depends_on:
      postgres: { condition: service_healthy }

  leaderboard-a:
    <<: *leaderboard
    environment:
      <<: *settings
      LEADERBOARD_PORT: "8001"
      LEADERBOARD_METRICS_PORT: "9101"

  leaderboard-b:
    <<: *leaderboard
    environment:
      <<: *settings
      LEADERBOARD_PORT: "8002"
      LEADERBOARD_METRICS_PORT: "9102"

  balancer:
    <<: *confined
    image: haproxy:3.0-bookworm
    command: [haproxy, -W, -db, -f, /usr/local/etc/haproxy/haproxy.cfg]
    user: "99:99"
    ports: ["${PUBLISH_ON:-127.0.0.1}:8000:8000"]
    volumes:
      - ./deploy/postgres/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks: [balanced, default]
    depends_on:
      leaderboard-a: { condition: service_healthy }
      leaderboard-b: { condition: service_healthy }

  prometheus:
    volumes:
      - ./deploy/postgres/leaderboards.yml:/etc/prometheus/leaderboards.yml:ro

networks:
  database: { internal: true }
  balanced:
    internal: true
    ipam:
      config:
        - subnet: "${BALANCER_SUBNET:-172.29.214.0/28}"

volumes:
  postgres:
  postgres-password:

# Each description says what to do. They hold under any job name, and for scrapes up to a minute apart.
groups:
  - name: verifier
    rules:
      # Pods that are found by their annotations share one job, so a verifier is known by what it has served.
      - record: verifier:up
        expr: up{job="verifier"} or (up and last_over_time(verifier_workers[1d]))

      - alert: VerifierDown
        expr: verifier:up == 0 or absent(verifier:up)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A verifier does not answer.

      # A rate needs two scrapes in its window. `for` outlasts the window, so that one burst pages nobody.
      - alert: VerifierLedgerAway
        expr: rate(verifier_ledger_errors_total[3m]) > 0
        for: 4m
        labels: { severity: page }
        annotations:
          summary: The ledger is away, so no round can be accepted.

      - alert: VerifierOverloaded
        expr: rate(verifier_shed_total[3m]) > 0
        for: 6m
        labels: { severity: page }
        annotations:
          summary: Requests are being refused for overload.

      - alert: VerifierTicketsVoid
        expr: increase(verifier_verdicts_total{reason="ticket_void"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: The ledger may have lost writes, and players lost rounds by it.

      - alert: VerifierSlow
        expr: |
          histogram_quantile(0.99,
            sum by (instance, le) (rate(verifier_request_seconds_bucket{route=~"/v1/verify.*"}[5m]))
          ) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One verdict in a hundred takes over 250 ms.

      # A host that repeats itself gets `too_early` or `ticket_used`, and no player loses by those.
      - alert: VerifierRejectsMany
        expr: |
          sum by (game) (increase(verifier_verdicts_total{verdict="reject", reason!~"too_early|ticket_used"}[10m]))
            > 20 + 0.25 * sum by (game) (increase(verifier_verdicts_total[10m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of the rounds of {{ $labels.game }} are rejected.

      - alert: VerifierFailing
        expr: increase(verifier_problems_total{status="500"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A request met a bug in the verifier.

      - alert: VerifierRulesetFailing
        expr: increase(verifier_ruleset_errors_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: The rules of {{ $labels.game }} raised an exception.

      - alert: VerifierWorkerDied
        expr: increase(verifier_worker_restarts_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker died and was replaced.

      - alert: VerifierLogsDropped
        expr: increase(verifier_log_lines_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Log lines are being lost.

      - alert: VerifierUncompiled
        expr: verifier_rules_compiled == 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: The rules run uncompiled, so each verdict costs more.

  - name: leaderboard
    rules:
      - record: leaderboard:up
        expr: up{job="leaderboard"} or (up and last_over_time(leaderboard_writable[1d]))

      # A host of your own has no leaderboard, so none at all counts only if there was one within a day.
      - alert: LeaderboardDown
        expr: leaderboard:up == 0 or (absent(leaderboard:up) and on () last_over_time(leaderboard_writable[1d]))
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A leaderboard does not answer.

      - alert: LeaderboardCannotWrite
        expr: leaderboard_writable == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A leaderboard cannot write to its database.

      - alert: LeaderboardUnavailable
        expr: |
          sum(increase(leaderboard_requests_total{status="503", route!="/readyz"}[3m]))
            > 0.05 * sum(increase(leaderboard_requests_total{route!~"/healthz|/readyz"}[3m]))
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Over one request in twenty gets a 503.

      # A status has no series until it is first answered, and increase() does not count that first answer.
      - alert: LeaderboardFailing
        expr: |
          increase(leaderboard_requests_total{status="500"}[10m]) > 0
            or (leaderboard_requests_total{status="500"} unless leaderboard_requests_total{status="500"} offset 10m)
        labels: { severity: warning }
        annotations:
          summary: A request to {{ $labels.route }} met a bug in the leaderboard.

      - alert: LeaderboardOutages
        expr: max(leaderboard_outage_seconds) > 300
        labels: { severity: warning }
        annotations:
          summary: The site was down for over 5 minutes of the last hour.

      - alert: LeaderboardFeedFailing
        expr: max(leaderboard_feed_failing) > 0
        for: 10m
        labels: { severity: page }
        annotations:
          summary: The site cannot read the verifier's feed, so no accept reaches a board.

      # Both gauges hold for a week, so neither alert depends on a scrape from before the outage.
      - alert: LeaderboardMissedAccepts
        expr: max(leaderboard_missed_accepts) > 0
        labels: { severity: page }
        annotations:
          summary: The verifier trimmed {{ $value }} accepts before the site read them.

      - alert: LeaderboardFeedGap
        expr: max(leaderboard_feed_gaps) > 0 unless max(leaderboard_missed_accepts) > 0
        labels: { severity: warning }
        annotations:
          summary: The ledger lost writes or was replaced, so the site may have missed accepts.

      - alert: LeaderboardSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(leaderboard_request_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One answer in a hundred takes over a second.

      - alert: LeaderboardTaskDied
        expr: increase(leaderboard_task_restarts_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: The task {{ $labels.task }} died and was started again.

      - alert: LeaderboardLogsDropped
        expr: increase(leaderboard_log_lines_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Log lines are being lost.

# promtool test rules deploy/prometheus/leaderboard-alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a busy leaderboard with old trouble, a restart and a short outage pages nobody
    interval: 1m
    input_series:
      - { series: 'up{job="leaderboard"}', values: 1x14 0 1x15 }
      - { series: 'leaderboard_writable{job="leaderboard"}', values: 1x14 stale 1x4 0 1x10 }
      - { series: leaderboard_outage_seconds, values: 0x15 120x15 }
      - { series: leaderboard_feed_failing, values: 0x14 1x3 0x12 }
      - { series: leaderboard_feed_gaps, values: 0x30 }
      - { series: leaderboard_missed_accepts, values: 0x30 }
      - { series: 'leaderboard_requests_total{route="/",status="200"}', values: 0+100x30 }
      - { series: 'leaderboard_requests_total{route="/",status="500"}', values: 9x30 }
      - { series: 'leaderboard_requests_total{route="/",status="503"}', values: 0+1x20 500+1x10 }
      - { series: 'leaderboard_task_restarts_total{task="feed"}', values: 9x30 }
      - { series: leaderboard_log_lines_dropped_total, values: 9x30 }
      - { series: 'leaderboard_request_seconds_bucket{le="1.0"}', values: 0+200x30 }
      - { series: 'leaderboard_request_seconds_bucket{le="10.0"}', values: 0+201x30 }
      - { series: 'leaderboard_request_seconds_bucket{le="+Inf"}', values: 0+201x30 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertname=~"Leaderboard.*", alertstate="firing"}[18m])', eval_time: 30m, exp_samples: [] }

  - name: a verifier with another host raises none of these
    interval: 1m
    input_series:
      - { series: 'up{job="verifier"}', values: 1x10 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS[10m])', eval_time: 10m, exp_samples: [] }

  - name: a pod that stops answering is down, and so is the last one when it is deleted
    interval: 1m
    input_series:
      - { series: 'up{job="kubernetes-pods",pod="ours"}', values: 1x4 0x15 stale }
      - { series: 'leaderboard_writable{job="kubernetes-pods",pod="ours"}', values: 1x4 stale }
      - { series: 'up{job="kubernetes-pods",pod="theirs"}', values: 0x30 }
    alert_rule_test:
      - alertname: LeaderboardDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page, job: kubernetes-pods, pod: ours }
            exp_annotations: { summary: A leaderboard does not answer. }
      - alertname: LeaderboardDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: A leaderboard does not answer. }

  - name: each kind of lasting trouble raises its alert
    interval: 1m
    input_series:
      - { series: leaderboard_writable, values: 0x20 }
      - { series: leaderboard_outage_seconds, values: 0+60x20 }
      - { series: 'leaderboard_requests_total{route="/",status="200"}', values: 0+9x20 }
      - { series: 'leaderboard_requests_total{route="/",status="503"}', values: 0+1x20 }
      - { series: 'leaderboard_requests_total{route="/healthz",status="200"}', values: 0+60x20 }
      - { series: 'leaderboard_requests_total{route="/",status="500"}', values: _x5 1x19 2x5 }
      - { series: 'leaderboard_task_restarts_total{task="feed"}', values: 0x15 1x5 }
      - { series: leaderboard_log_lines_dropped_total, values: 0x15 1x5 }
      - { series: 'leaderboard_request_seconds_bucket{le="1.0"}', values: 0+95x20 }
      - { series: 'leaderboard_request_seconds_bucket{le="10.0"}', values: 0+100x20 }
      - { series: 'leaderboard_request_seconds_bucket{le="+Inf"}', values: 0+100x20 }
    alert_rule_test:
      - alertname: LeaderboardCannotWrite
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: A leaderboard cannot write to its database. }
      - alertname: LeaderboardUnavailable
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: Over one request in twenty gets a 503. }
      # The first 500 of a route, a quiet time, and its second.
      - alertname: LeaderboardFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, route: /, status: "500" }
            exp_annotations: { summary: A request to / met a bug in the leaderboard. }
      - { alertname: LeaderboardFailing, eval_time: 20m, exp_alerts: [] }
      - alertname: LeaderboardFailing
        eval_time: 27m
        exp_alerts:
          - exp_labels: { severity: warning, route: /, status: "500" }
            exp_annotations: { summary: A request to / met a bug in the leaderboard. }
      - alertname: LeaderboardOutages
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The site was down for over 5 minutes of the last hour. }
      - alertname: LeaderboardSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: One answer in a hundred takes over a second. }
      - alertname: LeaderboardTaskDied
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, task: feed }
            exp_annotations: { summary: The task feed died and was started again. }
      - alertname: LeaderboardLogsDropped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Log lines are being lost. }

  - name: a feed that cannot be read, then a gap of unknown size, and then missed accepts
    interval: 1m
    input_series:
      - { series: leaderboard_feed_failing, values: 1x12 0x8 }
      - { series: leaderboard_feed_gaps, values: _x13 1x3 2x4 }
      - { series: leaderboard_missed_accepts, values: _x13 0x3 25x4 }
    alert_rule_test:
      - alertname: LeaderboardFeedFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: "The site cannot read the verifier's feed, so no accept reaches a board." }
      - alertname: LeaderboardFeedGap
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The ledger lost writes or was replaced, so the site may have missed accepts." }
      - { alertname: LeaderboardFeedGap, eval_time: 20m, exp_alerts: [] }
      - alertname: LeaderboardMissedAccepts
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: The verifier trimmed 25 accepts before the site read them. }

# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a busy, healthy verifier raises nothing
    interval: 15s
    input_series:
      - { series: 'up{job="verifier"}', values: 1x120 }
      - { series: verifier_rules_compiled, values: 1x120 }
      # Old trouble leaves a counter above zero for good.
      - { series: verifier_ledger_errors_total, values: 9x120 }
      - { series: verifier_shed_total, values: 9x120 }
      - { series: verifier_worker_restarts_total, values: 9x120 }
      - { series: 'verifier_ruleset_errors_total{game="noku/1"}', values: 9x120 }
      - { series: 'verifier_problems_total{status="500"}', values: 9x120 }
      - { series: 'verifier_problems_total{status="400"}', values: 0+5x120 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="reject",reason="ticket_void"}', values: 9x120 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="accept",reason="none"}', values: 0+100x120 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="reject",reason="ticket_expired"}', values: 0+10x120 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="reject",reason="too_early"}', values: 0+100x120 }
      # A game with hardly any players, whose few rounds all fail.
      - { series: 'verifier_verdicts_total{game="beads/1",verdict="reject",reason="bad_signature"}', values: 0+0.25x120 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="0.25"}', values: 0+200x120 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="1.0"}', values: 0+201x120 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="+Inf"}', values: 0+201x120 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: a restart and a short outage page nobody
    interval: 15s
    input_series:
      - { series: 'up{job="verifier"}', values: 1x8 0 0 1x30 }
      - { series: verifier_ledger_errors_total, values: 0x8 50 100x30 }
      - { series: verifier_shed_total, values: 0x8 50 100x30 }
    promql_expr_test:
      - { expr: 'max_over_time(ALERTS{alertstate="firing"}[10m])', eval_time: 10m, exp_samples: [] }

  - name: a verifier that was never found is down
    alert_rule_test:
      - alertname: VerifierDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: page, job: verifier }
            exp_annotations: { summary: A verifier does not answer. }

  - name: each kind of lasting trouble raises its alert
    interval: 15s
    input_series:
      - { series: 'up{job="verifier",instance="a"}', values: 0x80 }
      - { series: 'up{job="verifier",instance="b"}', values: 1x80 }
      - { series: verifier_rules_compiled, values: 0x80 }
      - { series: verifier_ledger_errors_total, values: 0+1x80 }
      - { series: verifier_shed_total, values: 0+1x80 }
      - { series: verifier_worker_restarts_total, values: 0x70 1x10 }
      - { series: 'verifier_ruleset_errors_total{game="noku/1"}', values: 0x70 1x10 }
      - { series: 'verifier_problems_total{status="500"}', values: 0x70 1x10 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="reject",reason="ticket_void"}', values: 0x70 1x10 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="accept",reason="none"}', values: 0+60x80 }
      - { series: 'verifier_verdicts_total{game="noku/1",verdict="reject",reason="bad_signature"}', values: 0+30x80 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="0.25"}', values: 0+95x80 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="1.0"}', values: 0+100x80 }
      - { series: 'verifier_request_seconds_bucket{route="/v1/verify",le="+Inf"}', values: 0+100x80 }
    alert_rule_test:
      - alertname: VerifierDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page, job: verifier, instance: a }
            exp_annotations: { summary: A verifier does not answer. }
      - alertname: VerifierLedgerAway
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: "The ledger is away, so no round can be accepted." }
      - alertname: VerifierOverloaded
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: Requests are being refused for overload. }
      - alertname: VerifierTicketsVoid
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, game: noku/1, verdict: reject, reason: ticket_void }
            exp_annotations: { summary: "The ledger may have lost writes, and players lost rounds by it." }
      - alertname: VerifierSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: One verdict in a hundred takes over 250 ms. }
      - alertname: VerifierRejectsMany
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, game: noku/1 }
            exp_annotations: { summary: Over a quarter of the rounds of noku/1 are rejected. }
      - alertname: VerifierFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, status: "500" }
            exp_annotations: { summary: A request met a bug in the verifier. }
      - alertname: VerifierRulesetFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, game: noku/1 }
            exp_annotations: { summary: The rules of noku/1 raised an exception. }
      - alertname: VerifierWorkerDied
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: A worker died and was replaced. }
      - alertname: VerifierUncompiled
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: info }
            exp_annotations: { summary: "The rules run uncompiled, so each verdict costs more." }

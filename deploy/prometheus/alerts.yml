# docs/operating.md says what to do about each. The verifier's scrape job must be named `verifier`.
groups:
  - name: verifier
    rules:
      - alert: VerifierDown
        expr: up{job="verifier"} == 0 or absent(up{job="verifier"})
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A verifier does not answer.

      - alert: VerifierLedgerAway
        expr: rate(verifier_ledger_errors_total[1m]) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The ledger is away, so no round can be accepted.

      - alert: VerifierOverloaded
        expr: rate(verifier_shed_total[1m]) > 0
        for: 5m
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
            sum by (instance, le) (rate(verifier_request_seconds_bucket{route="/v1/verify"}[5m]))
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

      - alert: VerifierUncompiled
        expr: verifier_rules_compiled == 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: The rules run uncompiled, so each verdict costs more.

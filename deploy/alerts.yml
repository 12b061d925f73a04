# Prometheus alert rules. Scrape every node in a job called voiced.
groups:
  - name: voiced
    rules:
      - alert: VoicedNodeDown
        expr: up{job="voiced"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: A node does not answer. With none left, calls go to the carrier's fallback.
      - alert: VoicedDatabaseDown
        expr: voiced_database_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: A node cannot reach PostgreSQL, so its calls go to staff.
      - alert: VoicedOrderUncertain
        expr: sum(increase(voiced_placements_total{outcome=~"unknown|failed"}[10m])) > 0
        labels: {severity: page}
        annotations:
          summary: A caller said yes and the commit failed or went unanswered. See Needs you.
      - alert: VoicedTicketsLate
        expr: max by (kind) (voiced_queue_late_seconds) > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Timers are over 30 s late, so tickets or texts are waiting.
      - alert: VoicedCallsFailing
        expr: sum(rate(voiced_calls_ended_total{ending="fault"}[10m])) / sum(rate(voiced_calls_ended_total[10m])) > 0.02
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 2% of calls end in the apology. The log names the cause.
      - alert: VoicedVendorFailing
        expr: sum by (service) (rate(voiced_vendor_errors_total[5m])) / sum by (service) (rate(voiced_vendor_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 5% of the requests to a speech service or the language model fail.
      - alert: VoicedCallsTurnedAway
        expr: sum(increase(voiced_calls_turned_away_total{reason="full"}[5m])) > 0
        labels: {severity: page}
        annotations:
          summary: A full node sent callers to staff or to a busy signal. Add a node.
      - alert: VoicedNearlyFull
        expr: sum(voiced_calls_active) / sum(voiced_calls_limit) > 0.8
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: Over 80% of the seats are taken. Add a node.
      - alert: VoicedSlowReplies
        expr: histogram_quantile(0.5, sum by (le) (rate(voiced_turn_gap_seconds_bucket[10m]))) > 0.5
        for: 10m
        labels: {severity: warn}
        annotations:
          summary: The median reply takes over 500 ms. The stages show where.
      - alert: VoicedTaskWaiting
        expr: max(voiced_tasks_oldest_seconds) > 1800
        labels: {severity: warn}
        annotations:
          summary: An item has waited in Needs you for over 30 minutes.
      - alert: VoicedLogHeld
        expr: max(voiced_replication_slot_held_bytes) > 256 * 2^20
        for: 15m
        labels: {severity: warn}
        annotations:
          summary: A reader of the event log keeps over 256 MiB on the database's disk. See voiced events.

# For promtool test rules. Each alert is quiet for half an hour of normal values, and then fires.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="voiced"}', values: 1+0x30 0+0x30}
    alert_rule_test:
      - {alertname: VoicedNodeDown, eval_time: 29m}
      - alertname: VoicedNodeDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page, job: voiced}
            exp_annotations:
              summary: A node does not answer. With none left, calls go to the carrier's fallback.
  - interval: 1m
    input_series:
      - {series: 'voiced_database_up', values: 1+0x30 0+0x30}
    alert_rule_test:
      - {alertname: VoicedDatabaseDown, eval_time: 29m}
      - alertname: VoicedDatabaseDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: A node cannot reach PostgreSQL, so its calls go to staff.
  - interval: 1m
    input_series:
      - {series: 'voiced_placements_total{outcome="unknown"}', values: 0+0x55 1+0x5}
      - {series: 'voiced_placements_total{outcome="placed"}', values: 0+5x60}
    alert_rule_test:
      - {alertname: VoicedOrderUncertain, eval_time: 29m}
      - alertname: VoicedOrderUncertain
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: A caller said yes and the commit failed or went unanswered. See Needs you.
  - interval: 1m
    input_series:
      - {series: 'voiced_queue_late_seconds{kind="delivery"}', values: 1+0x30 90+0x30}
    alert_rule_test:
      - {alertname: VoicedTicketsLate, eval_time: 29m}
      - alertname: VoicedTicketsLate
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page, kind: delivery}
            exp_annotations:
              summary: Timers are over 30 s late, so tickets or texts are waiting.
  - interval: 1m
    input_series:
      - {series: 'voiced_calls_ended_total{ending="fault"}', values: 0+1x30 35+5x30}
      - {series: 'voiced_calls_ended_total{ending="goodbye"}', values: 0+100x60}
    alert_rule_test:
      - {alertname: VoicedCallsFailing, eval_time: 29m}
      - alertname: VoicedCallsFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: Over 2% of calls end in the apology. The log names the cause.
  - interval: 1m
    input_series:
      - {series: 'voiced_vendor_errors_total{service="tts"}', values: 0+1x30 40+10x30}
      - {series: 'voiced_vendor_requests_total{service="tts"}', values: 0+100x60}
    alert_rule_test:
      - {alertname: VoicedVendorFailing, eval_time: 29m}
      - alertname: VoicedVendorFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page, service: tts}
            exp_annotations:
              summary: Over 5% of the requests to a speech service or the language model fail.
  - interval: 1m
    input_series:
      - {series: 'voiced_calls_turned_away_total{reason="full"}', values: 0+0x30 1+1x30}
      - {series: 'voiced_calls_turned_away_total{reason="draining"}', values: 0+1x60}
    alert_rule_test:
      - {alertname: VoicedCallsTurnedAway, eval_time: 29m}
      - alertname: VoicedCallsTurnedAway
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: A full node sent callers to staff or to a busy signal. Add a node.
  - interval: 1m
    input_series:
      - {series: 'voiced_calls_active', values: 200+0x30 280+0x30}
      - {series: 'voiced_calls_limit', values: 300+0x60}
    alert_rule_test:
      - {alertname: VoicedNearlyFull, eval_time: 29m}
      - alertname: VoicedNearlyFull
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warn}
            exp_annotations:
              summary: Over 80% of the seats are taken. Add a node.
  - interval: 1m
    input_series:
      - {series: 'voiced_turn_gap_seconds_bucket{le="0.5"}', values: 0+90x30 2710+10x30}
      - {series: 'voiced_turn_gap_seconds_bucket{le="1"}', values: 0+100x60}
      - {series: 'voiced_turn_gap_seconds_bucket{le="+Inf"}', values: 0+100x60}
    alert_rule_test:
      - {alertname: VoicedSlowReplies, eval_time: 29m}
      - alertname: VoicedSlowReplies
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warn}
            exp_annotations:
              summary: The median reply takes over 500 ms. The stages show where.
  - interval: 1m
    input_series:
      - {series: 'voiced_tasks_oldest_seconds{kind="message"}', values: 0+60x60}
    alert_rule_test:
      - {alertname: VoicedTaskWaiting, eval_time: 29m}
      - alertname: VoicedTaskWaiting
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warn}
            exp_annotations:
              summary: An item has waited in Needs you for over 30 minutes.
  - interval: 1m
    input_series:
      - {series: 'voiced_replication_slot_held_bytes', values: 1000+0x30 2000000000+0x30}
    alert_rule_test:
      - {alertname: VoicedLogHeld, eval_time: 29m}
      - alertname: VoicedLogHeld
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warn}
            exp_annotations:
              summary: A reader of the event log keeps over 256 MiB on the database's disk. See voiced events.

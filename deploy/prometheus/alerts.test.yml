# promtool test rules deploy/prometheus/alerts.test.yml
rule_files:
  - alerts.yml

tests:
  - name: one replica stops, and later the other
    interval: 1m
    input_series:
      - series: up{job="phrasevec", instance="a"}
        values: 1x4 0x30
      - series: up{job="phrasevec", instance="b"}
        values: 1x19 0x15
    alert_rule_test:
      - { eval_time: 8m, alertname: PhrasevecReplicaDown }
      - { eval_time: 15m, alertname: PhrasevecDown }
      - eval_time: 15m
        alertname: PhrasevecReplicaDown
        exp_alerts:
          - exp_labels: { severity: warning, job: phrasevec, instance: a }
            exp_annotations: { summary: a does not answer. The last line of its log says why it did not start. }
      - eval_time: 22m
        alertname: PhrasevecDown
        exp_alerts: &down
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No replica answers. }

  - name: there is no target at all
    interval: 1m
    input_series:
      - series: up{job="other"}
        values: 1x5
    alert_rule_test:
      - { eval_time: 2m, alertname: PhrasevecDown, exp_alerts: *down }

  - name: one restart is an upgrade, and three are a fault
    interval: 5m
    input_series:
      - series: process_start_time_seconds{job="phrasevec", instance="a"}
        values: 0 300 600 900
      - series: process_start_time_seconds{job="phrasevec", instance="b"}
        values: 0 300 300 300
    alert_rule_test:
      - eval_time: 15m
        alertname: PhrasevecRestarting
        exp_alerts:
          - exp_labels: { severity: warning, job: phrasevec, instance: a }
            exp_annotations: { summary: a keeps restarting. Check its memory limit. }

  - name: a quiet route fails beside a busy one, bad input and a stopping replica
    interval: 1m
    input_series:
      - series: phrasevec_requests_total{route="/compose", status="200"}
        values: 0+100000x20
      - series: phrasevec_requests_total{route="/compose", status="422"}
        values: 0+50000x20
      - series: phrasevec_requests_total{route="/compose", status="500"}
        values: 0+1x20
      - series: phrasevec_requests_total{route="/ready", status="503"}
        values: 0+20x20
      - series: phrasevec_requests_total{route="/collections", status="503"}
        values: 0+5x20
    alert_rule_test:
      - eval_time: 15m
        alertname: PhrasevecErrors
        exp_alerts:
          - exp_labels: { severity: critical, route: /collections }
            exp_annotations:
              summary: Over 1% of requests to /collections fail. If the status is 503, check the database.

  - name: refusals rise from 0.1% to 5%, and probes do not dilute them
    interval: 1m
    input_series:
      - series: phrasevec_requests_total{route="/compose"}
        values: 0+1000x40
      - series: phrasevec_requests_total{route="/health"}
        values: 0+10000x40
      - series: phrasevec_rejections_total{reason="queue"}
        values: 0+1x20 70+50x19
    alert_rule_test:
      - { eval_time: 20m, alertname: PhrasevecOverloaded }
      - eval_time: 40m
        alertname: PhrasevecOverloaded
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Over 1% of requests are refused with 429. Add replicas. }

  - name: a tenth of the work starts to wait
    interval: 1m
    input_series:
      - series: phrasevec_queue_wait_seconds_bucket{le="0.25"}
        values: 0+100x20 2090+90x19
      - series: phrasevec_queue_wait_seconds_bucket{le="0.5"}
        values: 0+100x40
      - series: phrasevec_queue_wait_seconds_bucket{le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - { eval_time: 20m, alertname: PhrasevecQueueSlow }
      - eval_time: 40m
        alertname: PhrasevecQueueSlow
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Over 1% of work waits more than 250 ms for a thread. Add replicas. }

  - name: a rollout stalls
    interval: 1m
    input_series:
      - series: phrasevec_model_info{instance="a", model="old"}
        values: 1x80
      - series: phrasevec_model_info{instance="b", model="old"}
        values: 1x39 stale
      - series: phrasevec_model_info{instance="b", model="new"}
        values: _x40 1x40
    alert_rule_test:
      - { eval_time: 35m, alertname: PhrasevecMixedModels }
      - { eval_time: 60m, alertname: PhrasevecMixedModels }
      - eval_time: 75m
        alertname: PhrasevecMixedModels
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Replicas serve different models, whose vectors cannot be compared. Finish or undo the rollout.

  - name: maintenance fails during a short backup, and later for good
    interval: 5m
    input_series:
      - series: phrasevec_maintenance_failures_total{instance="a"}
        values: 0+1x12 12x23 13+1x35
    alert_rule_test:
      - { eval_time: 150m, alertname: PhrasevecMaintenanceFailing }
      - eval_time: 330m
        alertname: PhrasevecMaintenanceFailing
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a cannot index or drop its tables in PostgreSQL. Its log says why. }

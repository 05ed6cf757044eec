# The rules expect each replica to be its own target, in a job named phrasevec.
groups:
  - name: phrasevec
    rules:
      - alert: PhrasevecDown
        expr: absent(up{job="phrasevec"} == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No replica answers.

      - alert: PhrasevecReplicaDown
        expr: up{job="phrasevec"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} does not answer. The last line of its log says why it did not start."

      - alert: PhrasevecRestarting
        expr: changes(process_start_time_seconds{job="phrasevec"}[30m]) > 2
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Check its memory limit."

      # By route, or heavy traffic on /compose would hide a database that is down. /ready fails on purpose at a stop.
      - alert: PhrasevecErrors
        expr: |
          sum by (route) (rate(phrasevec_requests_total{status=~"5..", route!="/ready"}[5m]))
            / sum by (route) (rate(phrasevec_requests_total[5m])) > 0.01
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Over 1% of requests to {{ $labels.route }} fail. If the status is 503, check the database."

      - alert: PhrasevecOverloaded
        expr: |
          sum(rate(phrasevec_rejections_total[5m]))
            / sum(rate(phrasevec_requests_total{route!~"/health|/ready|/metrics"}[5m])) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Over 1% of requests are refused with 429. Add replicas.

      - alert: PhrasevecQueueSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(phrasevec_queue_wait_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Over 1% of work waits more than 250 ms for a thread. Add replicas.

      - alert: PhrasevecMixedModels
        expr: count(count by (model) (phrasevec_model_info)) > 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Replicas serve different models, whose vectors cannot be compared. Finish or undo the rollout.

      # A backup can hold up a task for as long as it runs, so this waits.
      - alert: PhrasevecMaintenanceFailing
        expr: increase(phrasevec_maintenance_failures_total[15m]) > 0
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot index or drop its tables in PostgreSQL. Its log says why."

# Prometheus rules for one cluster. For the Prometheus Operator, this is the spec of a PrometheusRule.
groups:
  - name: trimtab
    rules:
      - alert: TrimtabDown
        expr: absent(trimtab_leader)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No replica of Trimtab can be scraped."
          description: "Nothing is scaled, and new pods are not sized. Look at Deployment trimtab."
      - alert: TrimtabNoLeader
        expr: max(trimtab_leader) == 0 and max(trimtab_observing) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Trimtab runs, but no replica acts."
          description: "Look at Lease trimtab, and for refusals of the API server in the replicas' logs."
      - alert: TrimtabStaleView
        expr: trimtab_view_stale == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The view of {{ $labels.instance }} is out of date."
          description: "A watch is not current, so nothing shrinks or is evicted. The log names the watch."
      - alert: TrimtabStandingDown
        expr: max by (scaler) (trimtab_standing_down) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.scaler }} scaler leaves its job to another program."
          description: "`trimtab explain scaler/{{ $labels.scaler }}` names the program. Stop it, or turn this scaler off."
      - alert: TrimtabActionFailed
        expr: sum by (scaler) (increase(trimtab_decisions_total{reason="ExpectationFailed"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "An action of the {{ $labels.scaler }} scaler did not have its outcome, and is paused."
          description: "`kubectl get events -A --field-selector reason=ExpectationFailed` says what was expected, and what happened."
      - alert: TrimtabPausedForLong
        expr: max(trimtab_paused) == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: "Trimtab has been paused for four hours."
          description: "Nothing shrinks or is evicted until `trimtab resume`. ConfigMap trimtab-pause has the reason."
      - alert: TrimtabPassesFailing
        expr: sum by (scaler) (increase(trimtab_decisions_total{reason="PassFailed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Passes of the {{ $labels.scaler }} scaler keep failing."
          description: "The log has each failure under the reason PassFailed."
      - alert: TrimtabUnreadableObject
        expr: sum by (scaler) (increase(trimtab_decisions_total{reason="Unreadable"}[30m])) > 0
        labels: {severity: info}
        annotations:
          summary: "The {{ $labels.scaler }} scaler has met an object that it cannot read."
          description: "That object is not served. Its Event names the field."
      - alert: TrimtabDisruptionBudgetSpent
        expr: min(trimtab_disruptions_available) <= 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Evicted pods are not being replaced fast enough."
          description: "Resizes and drains wait for --max-disruptions. Look for pods that do not become Ready."
      - alert: TrimtabNodeGroupAtMaximum
        expr: >-
          max by (node_group) (trimtab_nodes_desired >= trimtab_nodes_max > 0)
          and on () max(cluster_autoscaler_unschedulable_pods_count) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Node group {{ $labels.node_group }} is at its maximum while pods wait."
          description: "`trimtab explain pod/NAME` says whether a higher maximum would help."
      - alert: TrimtabNodeGroupBackedOff
        expr: max by (node_group) (max_over_time(trimtab_nodes_backed_off[10m])) == 1
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Node group {{ $labels.node_group }} keeps failing to grow."
          description: "ConfigMap cluster-autoscaler-status has the provider's error."
      - alert: TrimtabPodsUnschedulable
        expr: max(cluster_autoscaler_unschedulable_pods_count) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Pods have been unschedulable for 20 minutes."
          description: "`trimtab explain pod/NAME` says why no node is added."
      - alert: TrimtabClusterUnsafeToScale
        expr: min(cluster_autoscaler_cluster_safe_to_autoscale) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Too many nodes are unready, so no node is added or removed."
          description: "See --ok-total-unready-count and --max-total-unready-percentage."
      - alert: TrimtabProviderFailing
        expr: sum(increase(cluster_autoscaler_errors_total{type="cloudProviderError"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Calls to the cloud provider keep failing."
          description: "Look at the leader's log, and at the provider's credentials."
      - alert: TrimtabWebhookSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(vpa_admission_controller_admission_latency_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The webhook takes more than a second for some pods."
          description: "After 3 s a pod is created without its size. Look at the replicas' CPU."
      - alert: TrimtabUsageUnavailable
        expr: >-
          sum(rate(vpa_recommender_metric_server_responses{is_error="true"}[5m])) > 0
          unless sum(rate(vpa_recommender_metric_server_responses{is_error="false"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Every read of metrics.k8s.io fails."
          description: "Recommendations get no samples, and nothing shrinks on CPU or memory. Look at metrics-server."

# Prometheus rules for one cluster. For the Prometheus Operator, this is the spec of a PrometheusRule.
groups:
  # The process and what it depends on.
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
      - alert: TrimtabPassesFailing
        expr: sum by (scaler) (increase(trimtab_decisions_total{reason="PassFailed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Passes of the {{ $labels.scaler }} scaler keep failing."
          description: "The log has each failure under the reason PassFailed."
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
  # One alert for each kind of problem that `trimtab status` shows.
  - name: trimtab-problems
    rules:
      - alert: TrimtabPodsUnschedulable
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="PodsUnschedulable"}) >= 1200
        labels: {severity: warning}
        annotations:
          summary: "Pods have no node: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Ask `trimtab explain` about the workload. Change what its pods ask for, raise a group's maximum, or add a group that suits them."
      - alert: TrimtabMetricFailing
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="MetricFailing"}) >= 300
        labels: {severity: warning}
        annotations:
          summary: "A metric cannot be read: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Nothing shrinks meanwhile, and growth may be missed. Repair the metric's source, or correct the scaler."
      - alert: TrimtabWorkloadAtMaximum
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="AtMaximum"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A workload is at its maximum: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Its metrics ask for more. Raise maxReplicas, or find out why the load has grown."
      - alert: TrimtabQuotaInTheWay
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="QuotaInTheWay"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A quota is in the way: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Raise the ResourceQuota, or lower what the namespace requests."
      - alert: TrimtabWorkloadShortOfReplicas
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="ShortOfReplicas"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A workload is short of replicas: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Look at the Events and the logs of the pods that are not Ready."
      - alert: TrimtabResizeStuck
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="ResizeStuck"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A resize is stuck: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "The pod runs at its old size. Make room on its node, or let the pod be recreated."
      - alert: TrimtabDrainStuck
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="DrainStuck"}) >= 1800
        labels: {severity: warning}
        annotations:
          summary: "A drain is stuck: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Ask `trimtab explain` about the node for the pod or budget that it waits for."
      - alert: TrimtabOutOfMemoryLoop
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="OutOfMemoryLoop"}) >= 300
        labels: {severity: warning}
        annotations:
          summary: "A container keeps running out of memory: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Raise its memory limit, or its VPA's maxAllowed. If its use never levels off, it has a leak."
      - alert: TrimtabNodeGroupBackedOff
        expr: max by (kind, namespace, name) (max_over_time(trimtab_problem_age_seconds{problem="GroupBackedOff"}[10m]))
        for: 20m
        labels: {severity: warning, node_group: "{{ $labels.name }}"}
        annotations:
          summary: "A node group fails to grow: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Look at the provider's quota and capacity. Trimtab tries other groups meanwhile."
      - alert: TrimtabNodeGroupUnhealthy
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="GroupUnhealthy"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A node group is unhealthy: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Look at its unready nodes, and at the provider's credentials."
      - alert: TrimtabClusterUnsafeToScale
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="ClusterUnhealthy"}) >= 900
        labels: {severity: critical}
        annotations:
          summary: "Too many nodes are unready: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "No node is added or removed. Repair the nodes, or see --ok-total-unready-count."
      - alert: TrimtabStandingDown
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="StandingDown"}) >= 1800
        labels: {severity: warning, scaler: "{{ $labels.name }}"}
        annotations:
          summary: "A scaler stands down: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Stop the program that it replaces, or turn this scaler off."
      - alert: TrimtabScalerWaiting
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="ScalerWaiting"}) >= 900
        labels: {severity: warning}
        annotations:
          summary: "A scaler cannot start: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Give it the permission, the CRD or the API that it waits for."
      - alert: TrimtabPausedForLong
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="Paused"}) >= 14400
        labels: {severity: warning}
        annotations:
          summary: "Shrinking is paused: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Run `trimtab resume` when the reason has passed."
      - alert: TrimtabActionFailed
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="ActionFailed"}) >= 0
        labels: {severity: warning}
        annotations:
          summary: "An action did not have its outcome: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Trimtab tries again after a pause. Remove the cause that the message names."
      - alert: TrimtabUnreadableObject
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="Unreadable"}) >= 0
        labels: {severity: info}
        annotations:
          summary: "An object cannot be read: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Trimtab does not serve it. Correct the field that the message names."
      - alert: TrimtabWarningLasts
        expr: max by (kind, namespace, name) (trimtab_problem_age_seconds{problem="OtherWarning"}) >= 1800
        labels: {severity: info}
        annotations:
          summary: "A warning lasts: {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
          description: "Ask `trimtab explain` about the object."

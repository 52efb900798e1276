# The flags of `trimtab run`, for templates/_flags.tpl. `./trimtab generate` writes this file.
"add-dir-header": {"ignored":true}
"address": {"pattern":"^((0\\.0\\.0\\.0)?:)?8085$","otherwise":"cannot be changed in this chart: the probes and the Service expect the default","boolean":false}
"admission-controller-status-lease-name": {"boolean":false}
"admission-controller-status-lease-namespace": {"boolean":false}
"admission-controller-status-lease-timeout": {"ignored":true}
"allowed-scheduler-names": {"boolean":false}
"alsologtostderr": {"ignored":true}
"alsologtostderrthreshold": {"ignored":true}
"async-node-groups": {"pattern":"^false$","otherwise":"is not supported: node groups are not created"}
"aws-use-static-instance-list": {"ignored":true}
"balance-similar-node-groups": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"balancing-ignore-label": {"boolean":false}
"balancing-label": {"boolean":false}
"blocking-system-pod-distruption-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"bulk-mig-instances-listing-enabled": {"ignored":true}
"bypassed-scheduler-names": {"boolean":false}
"ca-lifetime": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"capacity-buffer-controller-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"capacity-buffer-pod-dry-run-enabled": {"ignored":true}
"capacity-buffer-pod-injection-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"capacity-quotas-enabled": {"pattern":"^false$","otherwise":"is not supported: CapacityQuotas are not read; see --cores-total"}
"check-capacity-batch-processing": {"ignored":true}
"check-capacity-processor-instance": {"ignored":true}
"check-capacity-provisioning-request-batch-timebox": {"ignored":true}
"check-capacity-provisioning-request-max-batch-size": {"ignored":true}
"checkpoints-gc-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"checkpoints-timeout": {"ignored":true}
"client-ca-file": {"ignored":true}
"cloud-config": {"boolean":false}
"cloud-provider": {"pattern":"^(?i)((aws|xelon|clusterapi|externalgrpc),?)+$","otherwise":"must be of aws, xelon, clusterapi, externalgrpc","boolean":false}
"cloud-provider-gce-l7lb-src-cidrs": {"ignored":true}
"cloud-provider-gce-lb-src-cidrs": {"ignored":true}
"cluster-name": {"ignored":true}
"cluster-snapshot-parallelism": {"ignored":true}
"clusterapi-cloud-config-authoritative": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"concurrent-horizontal-pod-autoscaler-syncs": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"confidence-interval-cpu": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"confidence-interval-memory": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"consolidate": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"container-name-label": {"boolean":false}
"container-namespace-label": {"boolean":false}
"container-pod-name-label": {"boolean":false}
"container-recommendation-max-allowed-cpu": {"boolean":false}
"container-recommendation-max-allowed-memory": {"boolean":false}
"context": {"boolean":false}
"cordon-node-before-terminating": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"cores-total": {"boolean":false}
"cpu-histogram-decay-half-life": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"cpu-integer-post-processor-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"custom-fitting-namespaces": {"boolean":false}
"daemonset-eviction-for-empty-nodes": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"daemonset-eviction-for-occupied-nodes": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"datadog-url": {"boolean":false}
"debugging-snapshot-enabled": {"ignored":true}
"drain-priority-config": {"boolean":false}
"drain-tolerance": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"dynamic-node-delete-delay-after-taint-enabled": {"ignored":true}
"emit-per-nodegroup-metrics": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"enable-csi-node-aware-scheduling": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"enable-dynamic-resource-allocation": {"ignored":true}
"enable-graceful-degradation": {"ignored":true}
"enable-inter-pod-affinity-hostname-fast-path": {"ignored":true}
"enable-leader-election": {"ignored":true}
"enable-proactive-scaleup": {"pattern":"^false$","otherwise":"is not supported: pods are not made up from controllers' counts; see --provision-ahead"}
"enable-provisioning-requests": {"pattern":"^false$","otherwise":"is not supported: ProvisioningRequests are not served"}
"enforce-node-group-min-size": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"estimator": {"pattern":"^binpacking$","otherwise":"is not supported: the only estimator is binpacking"}
"evict-after-oom-threshold": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"eviction-rate-burst": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"eviction-rate-limit": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"eviction-tolerance": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"expander": {"pattern":"^(?i)((least-waste|price|priority|most-pods|least-nodes|random),?)+$","otherwise":"must be of least-waste, price, priority, most-pods, least-nodes, random","boolean":false}
"expendable-pods-priority-cutoff": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"external-host": {"boolean":false}
"external-metrics": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"external-metrics-cpu-metric": {"ignored":true}
"external-metrics-memory-metric": {"ignored":true}
"fastpath-binpacking-enabled": {"ignored":true}
"feature-gates": {"boolean":false}
"force-delete-failed-nodes": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"force-delete-unregistered-nodes": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"force-ds": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"forecast-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"forecast-node-lead": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"frequent-loops-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"gce-concurrent-refreshes": {"ignored":true}
"gce-mig-instances-min-refresh-wait-time": {"ignored":true}
"gpu-total": {"boolean":false}
"grpc-expander-cert": {"ignored":true}
"grpc-expander-url": {"pattern":"^$","otherwise":"is not supported: there is no grpc expander"}
"history-cpu-metric": {"boolean":false}
"history-length": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"history-memory-metric": {"boolean":false}
"history-resolution": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-max-sample-age": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-pod-autoscaler-cpu-initialization-period": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-pod-autoscaler-downscale-delay": {"ignored":true}
"horizontal-pod-autoscaler-downscale-stabilization": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-pod-autoscaler-initial-readiness-delay": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-pod-autoscaler-sync-period": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"horizontal-pod-autoscaler-tolerance": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"horizontal-pod-autoscaler-upscale-delay": {"ignored":true}
"horizontal-pod-autoscaler-use-rest-clients": {"ignored":true}
"horizontal-strict-compatibility": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"http-port": {"pattern":"^((0\\.0\\.0\\.0)?:)?8085$","otherwise":"cannot be changed in this chart: the probes and the Service expect the default","boolean":false}
"https-port": {"pattern":"^((0\\.0\\.0\\.0)?:)?8000$","otherwise":"cannot be changed in this chart: the Service expects the default","boolean":false}
"humanize-memory": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"ignore-daemonsets-utilization": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"ignore-mirror-pods-utilization": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"ignore-taint": {"boolean":false}
"ignored-vpa-object-namespaces": {"boolean":false}
"in-place-skip-disruption-budget": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"in-recommendation-bounds-eviction-lifetime-threshold": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"initial-node-group-backoff-duration": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"kube-api-burst": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"kube-api-content-type": {"ignored":true}
"kube-api-qps": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"kube-client-burst": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"kube-client-qps": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"kubeconfig": {"boolean":false}
"kubernetes": {"pattern":"^$","otherwise":"is not supported: give the API server's address in --kubeconfig"}
"leader-elect": {"pattern":"^((0\\.0\\.0\\.0)?:)?true$","otherwise":"cannot be changed in this chart: both replicas would act","boolean":true}
"leader-elect-lease-duration": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"leader-elect-renew-deadline": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"leader-elect-resource-lock": {"ignored":true}
"leader-elect-resource-name": {"ignored":true}
"leader-elect-resource-namespace": {"ignored":true}
"leader-elect-retry-period": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"legacy-stderr-threshold-behavior": {"ignored":true}
"log-backtrace-at": {"ignored":true}
"log-dir": {"ignored":true}
"log-file": {"ignored":true}
"log-file-max-size": {"ignored":true}
"log-flush-frequency": {"ignored":true}
"log-json-info-buffer-size": {"ignored":true}
"log-json-split-stream": {"ignored":true}
"log-text-info-buffer-size": {"ignored":true}
"log-text-split-stream": {"ignored":true}
"logging-format": {"boolean":false}
"logtostderr": {"ignored":true}
"max-allocatable-difference-ratio": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"max-allowed-cpu-boost": {"boolean":false}
"max-autoprovisioned-node-group-count": {"ignored":true}
"max-binpacking-time": {"ignored":true}
"max-bulk-soft-taint-count": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-bulk-soft-taint-time": {"ignored":true}
"max-disruptions": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-drain-parallelism": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-empty-bulk-delete": {"pattern":"^10$","otherwise":"is not supported: use --max-scale-down-parallelism"}
"max-failing-time": {"ignored":true}
"max-free-difference-ratio": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"max-graceful-termination-sec": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-inactivity": {"ignored":true}
"max-node-group-backoff-duration": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"max-node-provision-time": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"max-node-skip-eval-time-tracker-enabled": {"ignored":true}
"max-node-startup-time": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"max-nodegroup-binpacking-duration": {"ignored":true}
"max-nodes-per-scaleup": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-nodes-total": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-pod-eviction-time": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"max-scale-down-parallelism": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"max-startup-time": {"ignored":true}
"max-total-unready-percentage": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"memory-aggregation-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"memory-aggregation-interval-count": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"memory-difference-ratio": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"memory-histogram-decay-half-life": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"memory-saver": {"ignored":true}
"memory-total": {"boolean":false}
"metric-for-pod-labels": {"boolean":false}
"metrics-addr": {"ignored":true}
"metrics-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"min-checkpoints": {"ignored":true}
"min-history-to-shrink": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"min-replica-count": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"min-replicas": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"min-tls-version": {"pattern":"^tls1_2$","otherwise":"is not supported: TLS 1.2 and 1.3 are served"}
"namespace": {"boolean":false}
"new-pod-scale-up-delay": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"node-autoprovisioning-enabled": {"pattern":"^false$","otherwise":"is not supported: node groups are not created"}
"node-delete-delay-after-taint": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"node-deletion-batcher-interval": {"ignored":true}
"node-deletion-candidate-ttl": {"ignored":true}
"node-deletion-delay-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"node-group-auto-discovery": {"boolean":false}
"node-group-backoff-reset-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"node-info-cache-expire-time": {"ignored":true}
"node-prices": {"boolean":false}
"node-removal-latency-tracking-enabled": {"ignored":true}
"nodes": {"boolean":false}
"observe": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"observe-scalers": {"pattern":"^(?i)((horizontal|vertical|nodes|resizer|predictive),?)+$","otherwise":"must be of horizontal, vertical, nodes, resizer, predictive","boolean":false}
"ok-total-unready-count": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"one-output": {"ignored":true}
"oom-bump-up-ratio": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"oom-min-bump-up-bytes": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"own-hpas": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"parallel-scale-up": {"ignored":true}
"password": {"secret":".","boolean":false}
"pending-pods-batching-timeout": {"ignored":true}
"pod-injection-limit": {"ignored":true}
"pod-label-prefix": {"boolean":false}
"pod-name-label": {"boolean":false}
"pod-namespace-label": {"boolean":false}
"pod-recommendation-min-cpu-millicores": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"pod-recommendation-min-memory-mb": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"pod-update-threshold": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"port": {"pattern":"^((0\\.0\\.0\\.0)?:)?8000$","otherwise":"cannot be changed in this chart: the Service expects the default","boolean":false}
"predicate-parallelism": {"ignored":true}
"profiling": {"ignored":true}
"prometheus-address": {"boolean":false}
"prometheus-bearer-token": {"secret":".","boolean":false}
"prometheus-bearer-token-file": {"boolean":false}
"prometheus-ca-file": {"boolean":false}
"prometheus-cadvisor-job-name": {"boolean":false}
"prometheus-header": {"secret":"(?i)^[\\w-]*(auth|cookie|passw|token|secret|credential|key)","boolean":false}
"prometheus-insecure": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"prometheus-query-namespaces": {"boolean":false}
"prometheus-query-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"prometheus-url": {"boolean":false}
"provision-ahead": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"provisioning-request-initial-backoff-time": {"ignored":true}
"provisioning-request-max-backoff-cache-size": {"ignored":true}
"provisioning-request-max-backoff-time": {"ignored":true}
"recommendation-lower-bound-cpu-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"recommendation-lower-bound-memory-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"recommendation-margin-fraction": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"recommendation-upper-bound-cpu-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"recommendation-upper-bound-memory-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"recommender-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"recommender-name": {"boolean":false}
"record-duplicated-events": {"ignored":true}
"regional": {"ignored":true}
"register-by-url": {"pattern":"^false$","otherwise":"is not supported: use --external-host"}
"register-webhook": {"pattern":"^true$","otherwise":"is not supported: the leader always registers the webhook, since it issues the certificate"}
"reload-cert": {"ignored":true}
"round-cpu-millicores": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"round-memory-bytes": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"salvo-scale-up": {"ignored":true}
"salvo-scale-up-budget": {"ignored":true}
"scale-down-candidates-pool-min-count": {"ignored":true}
"scale-down-candidates-pool-ratio": {"ignored":true}
"scale-down-delay-after-add": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scale-down-delay-after-delete": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scale-down-delay-after-failure": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scale-down-delay-type-local": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"scale-down-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"scale-down-gpu-utilization-threshold": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"scale-down-non-empty-candidates-count": {"ignored":true}
"scale-down-simulation-timeout": {"ignored":true}
"scale-down-unneeded-time": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scale-down-unready-enabled": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"scale-down-unready-time": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scale-down-utilization-threshold": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"scale-from-unschedulable": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"scale-up-from-zero": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"scalers": {"pattern":"^(?i)((horizontal|vertical|nodes|resizer|predictive),?)+$","otherwise":"must be of horizontal, vertical, nodes, resizer, predictive","boolean":false}
"scaleup-simulation-for-skipped-node-groups-enabled": {"ignored":true}
"scan-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"schedule-node-lead": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"scheduler-config-file": {"pattern":"^$","otherwise":"is not supported: only the default scheduler's rules are simulated"}
"scheduler-verbosity": {"ignored":true}
"size-from-demand": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"size-to-nodes": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"skip-headers": {"ignored":true}
"skip-log-headers": {"ignored":true}
"skip-nodes-with-custom-controller-pods": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"skip-nodes-with-local-storage": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"skip-nodes-with-system-pods": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"startup-taint": {"boolean":false}
"startup-taint-prefix": {"boolean":false}
"status-config-map-name": {"boolean":false}
"status-lease-name": {"boolean":false}
"status-lease-namespace": {"boolean":false}
"status-lease-update-interval": {"ignored":true}
"status-taint": {"boolean":false}
"stderrthreshold": {"ignored":true}
"storage": {"boolean":false}
"surge": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"target-cpu-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"target-memory-percentile": {"pattern":"^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$","otherwise":"must be a number","boolean":false}
"tls-cert-file": {"ignored":true}
"tls-ciphers": {"ignored":true}
"tls-private-key": {"ignored":true}
"unconfirmed-change-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"unremovable-node-recheck-timeout": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"update-worker-count": {"ignored":true}
"updater-interval": {"pattern":"^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$","otherwise":"must be a duration such as 30s or 1h30m","boolean":false}
"use-admission-controller-status": {"ignored":true}
"use-external-metrics": {"pattern":"^false$","otherwise":"is not supported: usage is read from metrics.k8s.io alone"}
"user-agent": {"ignored":true}
"username": {"boolean":false}
"v": {"pattern":"^[+-]?[0-9]+$","otherwise":"must be a whole number","boolean":false}
"verbose": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}
"vmodule": {"ignored":true}
"vpa-object-namespace": {"boolean":false}
"webhook-address": {"ignored":true}
"webhook-failure-policy-fail": {"pattern":"^false$","otherwise":"is not supported: the webhook always fails open, so that Trimtab cannot stop pods from being created"}
"webhook-labels": {"ignored":true}
"webhook-port": {"ignored":true}
"webhook-service": {"ignored":true}
"webhook-timeout-seconds": {"ignored":true}
"write-status-configmap": {"pattern":"^(?i)(true|false|t|f|1|0)$","otherwise":"must be true or false","boolean":true}

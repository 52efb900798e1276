# The load and nodes for examples/horizontal.yaml, where `trimtab demo` has no control plane. The demo appends the objects.
name: php requests 200m and uses 500m a pod until 2:00; the target is 50%, with 1 to 5 replicas
duration: 10m
step: 15s
nodeGroups: [{name: node, cpu: 4, memory: 16Gi, min: 1, max: 1}]
load:
  - {workload: horizontal/php, podCpu: {base: 500m, steps: [{at: 2m, base: 5m}]}, podMemory: 30Mi}

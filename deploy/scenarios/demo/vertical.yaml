# The load and nodes for examples/vertical.yaml, where `trimtab demo` has no control plane. The demo appends the objects.
name: hamster's two pods use half a core each, and request 100m and 50Mi
duration: 10m
step: 15s
flags: [--min-history-to-shrink=1m] # the default is 24h
nodeGroups: [{name: node, cpu: 4, memory: 16Gi, min: 1, max: 1}]
load:
  - {workload: vertical/hamster, startup: 2s, podCpu: 500m, podMemory: 10Mi}

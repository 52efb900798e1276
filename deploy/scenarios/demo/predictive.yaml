# The load and nodes for examples/predictive.yaml, where `trimtab demo` has no control plane. The demo appends the objects.
name: shop has a week of history, its pods take 2 minutes to start, and its daily rush begins at 20:00
duration: 30m
step: 30s
nodeGroups: [{name: node, cpu: 4, memory: 16Gi, min: 1, max: 1}]
load:
  - workload: predictive/shop
    startup: 2m
    cpu: {base: 150m, noise: 0.03, rushes: [{at: 20m, for: 1h, every: 1d, add: 600m}]}
    podMemory: 80Mi

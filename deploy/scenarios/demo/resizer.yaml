# The load and nodes for examples/resizer.yaml, where `trimtab demo` has no control plane. The demo appends the objects.
name: heapster is to have 80m + 0.5m and 140Mi + 4Mi a node, and there are 100 nodes
duration: 1m
step: 15s
flags: [--scalers=resizer]
nodeGroups: [{name: node, cpu: 4, memory: 16Gi, min: 100, max: 100}]

# The load and nodes for examples/nodes.yaml, where `trimtab demo` has no control plane. The demo appends the objects.
name: batch fills the pool of 3 workers, and goes from 6 replicas to 10 at 1:00 and to 3 at 5:00
duration: 30m
step: 15s
nodeGroups:
  - {name: workers, cpu: 4, memory: 16Gi, min: 3, max: 5, bootTime: 1m, labels: {node.cluster.x-k8s.io/pool: workers}}
load:
  - {workload: nodes/batch, podCpu: 1200m, podMemory: 700Mi}
edits:
  - {at: 1m, workload: nodes/batch, replicas: 10}
  - {at: 5m, workload: nodes/batch, replicas: 3}

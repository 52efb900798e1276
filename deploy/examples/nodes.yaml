# Machines for pods that have no room. Two batch pods fit on a worker, so six fill the pool of three. At ten replicas
# the scheduler cannot place four, and the pool grows to five. At three replicas it shrinks again, to its minimum.
# Run the controller with --cloud-provider=clusterapi.
apiVersion: v1
kind: Namespace
metadata:
  name: nodes
---
# The sandbox's kind of machine. A real cluster has its provider's, such as AWSMachineTemplate.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: SandboxMachineTemplate
metadata:
  name: workers
  namespace: nodes
status:
  capacity: {cpu: "4", memory: 16Gi}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: workers
  namespace: nodes
  annotations:
    # These two make it a node group.
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "3"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"
spec:
  clusterName: sandbox
  replicas: 3
  selector:
    matchLabels: {node.cluster.x-k8s.io/pool: workers}
  template:
    metadata:
      labels: {node.cluster.x-k8s.io/pool: workers}
    spec:
      clusterName: sandbox
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: SandboxMachineTemplate, name: workers}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch
  namespace: nodes
  annotations:
    # Only for kubectl top in the sandbox: nodes follow requests, not usage.
    sandbox.trimtab.dev/cpu: 1200m
    sandbox.trimtab.dev/memory: 700Mi
spec:
  replicas: 6
  selector:
    matchLabels: {app: batch}
  template:
    metadata:
      labels: {app: batch}
    spec:
      nodeSelector: {node.cluster.x-k8s.io/pool: workers}
      containers:
        - name: batch
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 1500m, memory: 1Gi}

# A dear node gives way to two cheap ones. The large node is 70% full, so plain scale-down would keep it for ever. The
# shop has a single replica under a budget, and moves with no gap because its replacement starts first.
# Run the controller with --cloud-provider=clusterapi --consolidate.
apiVersion: v1
kind: Namespace
metadata:
  name: consolidation
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: SandboxMachineTemplate
metadata: {name: large, namespace: consolidation}
status:
  capacity: {cpu: "8", memory: 64Gi}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: SandboxMachineTemplate
metadata: {name: small, namespace: consolidation}
status:
  capacity: {cpu: "4", memory: 8Gi}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: large
  namespace: consolidation
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "1"
    # For one node and one hour.
    trimtab.dev/price: "0.50"
spec:
  clusterName: sandbox
  replicas: 1
  selector:
    matchLabels: {node.cluster.x-k8s.io/pool: large}
  template:
    metadata:
      labels: {node.cluster.x-k8s.io/pool: large, node.cluster.x-k8s.io/team: shop}
    spec:
      clusterName: sandbox
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: SandboxMachineTemplate, name: large}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: small
  namespace: consolidation
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "4"
    trimtab.dev/price: "0.17"
spec:
  clusterName: sandbox
  replicas: 0
  selector:
    matchLabels: {node.cluster.x-k8s.io/pool: small}
  template:
    metadata:
      labels: {node.cluster.x-k8s.io/pool: small, node.cluster.x-k8s.io/team: shop}
    spec:
      clusterName: sandbox
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: SandboxMachineTemplate, name: small}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: consolidation
  annotations:
    # Only for the sandbox's kubelets.
    sandbox.trimtab.dev/start-delay: 2s
spec:
  replicas: 1
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      nodeSelector: {node.cluster.x-k8s.io/team: shop}
      containers:
        - name: shop
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 2600m, memory: 2Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop, namespace: consolidation}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: consolidation}
spec:
  replicas: 2
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      nodeSelector: {node.cluster.x-k8s.io/team: shop}
      containers:
        - name: search
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 1500m, memory: 1Gi}

# An add-on that grows with the cluster. At 100 nodes heapster is too small, so it gets the size for the recommendation
# offset of 10% fewer nodes: 80m + 90 × 0.5m = 125m, and 140Mi + 90 × 4Mi = 500Mi. It keeps that size while the node
# count stays within the acceptance offset of 20%.
apiVersion: v1
kind: Namespace
metadata:
  name: resizer
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: heapster
  namespace: resizer
spec:
  replicas: 1
  selector:
    matchLabels: {app: heapster}
  template:
    metadata:
      labels: {app: heapster}
    spec:
      containers:
        - name: heapster
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 80m, memory: 140Mi}
            limits: {cpu: 80m, memory: 140Mi}
      # Keeps off the machines of the nodes example.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node.cluster.x-k8s.io/pool, operator: NotIn, values: [workers]}]
---
apiVersion: trimtab.dev/v1alpha1
kind: ResizePolicy
metadata:
  name: heapster
  namespace: resizer
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: heapster}
  container: heapster
  base: {cpu: 80m, memory: 140Mi}
  perNode: {cpu: 0.5m, memory: 4Mi}

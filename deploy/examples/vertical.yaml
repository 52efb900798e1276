# Requests that follow usage. Half a core falls in the histogram bucket that ends at 511m, and the margin of 15% makes
# that 587m. Memory stays at the floor of 262144k (250Mi). The pods are evicted one at a time, and the webhook gives
# their replacements these requests, with limits in the old proportion: 2348m and 500Mi.
apiVersion: v1
kind: Namespace
metadata:
  name: vertical
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hamster
  namespace: vertical
  annotations:
    # What each pod uses in the sandbox, and how long it takes to start. A real cluster ignores these annotations.
    sandbox.trimtab.dev/cpu: 500m
    sandbox.trimtab.dev/memory: 10Mi
    sandbox.trimtab.dev/start-delay: 2s
spec:
  replicas: 2
  selector:
    matchLabels: {app: hamster}
  template:
    metadata:
      labels: {app: hamster}
    spec:
      containers:
        - name: hamster
          image: busybox:1.37
          command: [sh, -c, "while :; do timeout 1 yes >/dev/null; sleep 1; done"]
          resources:
            requests: {cpu: 100m, memory: 50Mi}
            limits: {cpu: 400m, memory: 100Mi}
      # Keeps off the machines of the nodes example.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node.cluster.x-k8s.io/pool, operator: NotIn, values: [workers]}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: hamster-vpa
  namespace: vertical
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: hamster}
  updatePolicy:
    updateMode: Recreate
  resourcePolicy:
    containerPolicies:
      - containerName: "*"
        minAllowed: {cpu: 100m, memory: 50Mi}
        maxAllowed: {cpu: "1", memory: 500Mi}

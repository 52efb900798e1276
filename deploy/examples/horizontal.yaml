# More replicas under load. A pod uses 250% of its request against a target of 50%, which calls for five pods.
# One step reaches at most max(2 × replicas, 4), so php goes 1, 4, 5. After the load ends it returns to 1.
apiVersion: v1
kind: Namespace
metadata:
  name: horizontal
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: php
  namespace: horizontal
  annotations:
    # What each pod uses in the sandbox. A real cluster ignores these annotations.
    sandbox.trimtab.dev/cpu: 500m
    sandbox.trimtab.dev/memory: 30Mi
spec:
  replicas: 1
  selector:
    matchLabels: {app: php}
  template:
    metadata:
      labels: {app: php}
    spec:
      containers:
        - name: php
          image: registry.k8s.io/hpa-example
          resources:
            requests: {cpu: 200m}
      # Keeps off the machines of the nodes example.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node.cluster.x-k8s.io/pool, operator: NotIn, values: [workers]}]
---
# The spec is that of an autoscaling/v2 HorizontalPodAutoscaler.
apiVersion: trimtab.dev/v1alpha1
kind: HorizontalScaler
metadata:
  name: php
  namespace: horizontal
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: php}
  minReplicas: 1
  maxReplicas: 5
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}

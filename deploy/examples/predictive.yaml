# Replicas before the load. The shop has a rush at the same time each day. Trimtab learns that from a week of history,
# generates the HPA ihpa-shop, and serves the forecast as an external metric. Kubernetes' own HPA controller reads it
# and adds replicas while the real load is still low. Run the controller with --prometheus-url.
apiVersion: v1
kind: Namespace
metadata:
  name: predictive
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: predictive
  annotations:
    # The load in the sandbox, shared by the ready pods. The demo raises it when the rush comes.
    sandbox.trimtab.dev/total-cpu: 150m
    sandbox.trimtab.dev/memory: 80Mi
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: nginx:1.29
          resources:
            requests: {cpu: 200m}
      # Keeps off the machines of the nodes example.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node.cluster.x-k8s.io/pool, operator: NotIn, values: [workers]}]
---
apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
kind: IntelligentHorizontalPodAutoscaler
metadata:
  name: shop
  namespace: predictive
spec:
  metricProvider:
    name: prometheus
  estimator:
    # Be ready for the highest load that is forecast for the next ten minutes.
    gapMinutes: 10
  template:
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
      minReplicas: 2
      maxReplicas: 10
      metrics:
        - type: Resource
          resource:
            name: cpu
            target: {type: Utilization, averageUtilization: 50}

# A shop with a daily wave and a lunchtime rush, under a forecast, a VPA and the node scaler.
#
#   trimtab simulate deploy/scenarios/shop.yaml --html report.html
name: Three days of a shop
duration: 3d
warmup: 6h                      # simulated first, and not counted
flags: [--forecast-interval=5m] # any flag of `trimtab run`

nodeGroups:
  - {name: general, cpu: 4, memory: 16Gi, min: 1, size: 3, max: 30, price: 0.19, bootTime: 4m}

load:
  - workload: shop
    startup: 2m                 # from a pod's start until it is Ready
    podMemory: 600Mi            # what each pod uses, however many there are
    cpu:                        # cores in all, shared by the Ready pods
      base: 5
      daily: {amplitude: 0.6, peak: 15h}
      rushes: [{at: 12h, for: 1h, every: 1d, add: 10}]
      noise: 0.04

variants:
  - name: coordinated
  - name: provision-ahead
    flags: [--provision-ahead]
  - name: uncoordinated
    coordinated: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 8
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          resources:
            requests: {cpu: 900m, memory: 2Gi}
---
apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
kind: IntelligentHorizontalPodAutoscaler
metadata: {name: shop}
spec:
  metricProvider: {name: embedded}
  estimator: {gapMinutes: 5}
  template:
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
      minReplicas: 2
      maxReplicas: 40
      metrics:
        - type: Resource
          resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec:
  maxUnavailable: 20%
  selector: {matchLabels: {app: shop}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers:
        - name: logs
          resources:
            requests: {cpu: 200m, memory: 256Mi}

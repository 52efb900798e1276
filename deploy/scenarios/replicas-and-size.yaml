# An HPA and a VPA on the same resource, under a demand that never changes. Sized from the usage of each pod, requests
# shrink and replicas climb to their maximum. Sized from total demand, nothing moves.
#
# With no `variants`, a scenario runs twice: coordinated and uncoordinated.
name: Replicas and size on one resource
duration: 14d
step: 5m
nodeGroups:
  - {name: general, cpu: 4, memory: 16Gi, min: 1, size: 2, max: 10, price: 0.19}
load:
  - {workload: web, cpu: 4, podMemory: 200Mi}
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 8
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: web
              resources:
                requests: {cpu: 1000m, memory: 256Mi}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 2
      maxReplicas: 40
      metrics:
        - type: Resource
          resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}
  - apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {name: web}
    spec:
      targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}

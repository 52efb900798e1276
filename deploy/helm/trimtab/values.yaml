# The image that you have built and pushed: a whole name, or {repository, tag, digest, pullPolicy}.
image:
imagePullSecrets: []

# The scalers to run, and to grant rights for. `nodes` runs only with --cloud-provider among the flags.
scalers: [horizontal, vertical, nodes, resizer, predictive]
# Decide and explain, on read-only rights: everything, or only these scalers.
observe: false
observeScalers: []

# Further flags of `trimtab run`, such as --cloud-provider=clusterapi. Secrets go in `env` or `envFrom`.
flags: []
env: []
envFrom: []

# One leader and standbys. Unset, it is 2, or 1 for an observer.
replicaCount:

# These name the Deployment and its companions. The Service and the roles are always called trimtab, since the
# process finds them by that name.
nameOverride: ""
fullnameOverride: ""
commonLabels: {}

serviceAccount:
  create: true
  name: ""
  annotations: {}
  automount: true
rbac:
  create: true
service:
  annotations: {}

podAnnotations: {}
podLabels: {}
priorityClassName: system-cluster-critical
# For a control plane that cannot reach pods' addresses.
hostNetwork: false
nodeSelector: {}
tolerations: []
affinity: {}
volumes: []
volumeMounts: []

# Empty requests 100m and 256Mi, and limits memory to 1Gi.
resources: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {app.kubernetes.io/name: trimtab}
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {app.kubernetes.io/name: trimtab}

startupProbe:
  httpGet: {path: /q/health/started, port: 8085, scheme: HTTP}
  initialDelaySeconds: 0
  periodSeconds: 2
  timeoutSeconds: 10
  successThreshold: 1
  failureThreshold: 60
livenessProbe:
  httpGet: {path: /q/health/live, port: 8085, scheme: HTTP}
  initialDelaySeconds: 0
  periodSeconds: 5
  timeoutSeconds: 10
  successThreshold: 1
  failureThreshold: 3
readinessProbe:
  httpGet: {path: /q/health/ready, port: 8085, scheme: HTTP}
  initialDelaySeconds: 0
  periodSeconds: 5
  timeoutSeconds: 10
  successThreshold: 1
  failureThreshold: 3

podDisruptionBudget:
  enabled: true

# For the Prometheus operator. With `authorization`, it also gets the series that need a token.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  authorization: {}

# Lets in only the webhook's port and the metrics port. Each list holds NetworkPolicy peers, and an empty one
# means anybody. Without `egress` rules, outgoing traffic stays open.
networkPolicy:
  enabled: false
  apiServerFrom: []
  metricsFrom: []
  egress: []

# After `helm uninstall`, a Job runs `trimtab cleanup`.
cleanupOnUninstall: true

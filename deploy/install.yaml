# What `trimtab manifests` prints. `./trimtab generate` writes this file.
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "trimtab"
  labels:
    app.kubernetes.io/name: "trimtab"
rules:
- apiGroups:
  - "rbac.authorization.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "clusterroles"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "admissionregistration.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "mutatingwebhookconfigurations"
  verbs:
  - "get"
- apiGroups:
  - "apiregistration.k8s.io"
  resourceNames:
  - "v1beta1.external.metrics.k8s.io"
  resources:
  - "apiservices"
  verbs:
  - "get"
- apiGroups:
  - ""
  resources:
  - "events"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "admissionregistration.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "mutatingwebhookconfigurations"
  verbs:
  - "delete"
- apiGroups:
  - "apiregistration.k8s.io"
  resourceNames:
  - "v1beta1.external.metrics.k8s.io"
  resources:
  - "apiservices"
  verbs:
  - "delete"
- apiGroups:
  - "policy"
  resources:
  - "poddisruptionbudgets"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "limitranges"
  - "namespaces"
  - "persistentvolumeclaims"
  - "persistentvolumes"
  - "resourcequotas"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "storage.k8s.io"
  resources:
  - "csidrivers"
  - "csinodes"
  - "csistoragecapacities"
  - "storageclasses"
  - "volumeattachments"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "resource.k8s.io"
  resources:
  - "deviceclasses"
  - "resourceclaims"
  - "resourceclaimtemplates"
  - "resourceslices"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "pods/eviction"
  verbs:
  - "create"
- apiGroups:
  - ""
  resources:
  - "pods"
  verbs:
  - "patch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "horizontalscalers.trimtab.dev"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - ""
  resources:
  - "resourcequotas"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "custom.metrics.k8s.io"
  - "external.metrics.k8s.io"
  resources:
  - "*"
  verbs:
  - "get"
  - "list"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "horizontalscalers.trimtab.dev"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "*"
  resources:
  - "*/scale"
  verbs:
  - "patch"
- apiGroups:
  - "trimtab.dev"
  resources:
  - "horizontalscalers/status"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling"
  resources:
  - "horizontalpodautoscalers/status"
  verbs:
  - "patch"
- apiGroups:
  - "coordination.k8s.io"
  resourceNames:
  - "cluster-autoscaler"
  - "vpa-admission-controller"
  resources:
  - "leases"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - ""
  resourceNames:
  - "cluster-autoscaler-status"
  resources:
  - "configmaps"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resources:
  - "rolebindings"
  verbs:
  - "list"
- apiGroups:
  - "authorization.k8s.io"
  resources:
  - "subjectaccessreviews"
  verbs:
  - "create"
- apiGroups:
  - ""
  resources:
  - "nodes"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resourceNames:
  - "cluster-autoscaler-priority-expander"
  resources:
  - "configmaps"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "cluster.x-k8s.io"
  resources:
  - "machinedeployments"
  - "machinepools"
  - "machinesets"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "cluster.x-k8s.io"
  resources:
  - "machines"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "infrastructure.cluster.x-k8s.io"
  resources:
  - "*"
  verbs:
  - "get"
- apiGroups:
  - "autoscaling.x-k8s.io"
  resources:
  - "capacitybuffers"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "podtemplates"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "capacitybuffers.autoscaling.x-k8s.io"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - ""
  resources:
  - "nodes"
  verbs:
  - "patch"
- apiGroups:
  - "cluster.x-k8s.io"
  resources:
  - "machinedeployments/scale"
  - "machinepools/scale"
  - "machinesets/scale"
  verbs:
  - "patch"
- apiGroups:
  - "cluster.x-k8s.io"
  resources:
  - "machines"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling.x-k8s.io"
  resources:
  - "capacitybuffers/status"
  verbs:
  - "patch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "capacitybuffers.autoscaling.x-k8s.io"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "intelligenthorizontalpodautoscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "estimators"
  - "fittingjobs"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "autoscaling"
  resources:
  - "horizontalpodautoscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "configmaps"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "serviceaccounts"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resources:
  - "rolebindings"
  - "roles"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resourceNames:
  - "kube-system"
  resources:
  - "namespaces"
  verbs:
  - "get"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "estimators.ihpa.ake.cyberagent.co.jp"
  - "fittingjobs.ihpa.ake.cyberagent.co.jp"
  - "intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - "apiregistration.k8s.io"
  resourceNames:
  - "v1beta1.external.metrics.k8s.io"
  resources:
  - "apiservices"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "intelligenthorizontalpodautoscalers"
  verbs:
  - "patch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "estimators"
  - "fittingjobs"
  verbs:
  - "create"
  - "patch"
  - "delete"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "estimators/status"
  - "fittingjobs/status"
  - "intelligenthorizontalpodautoscalers/status"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling"
  resources:
  - "horizontalpodautoscalers"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - ""
  resources:
  - "configmaps"
  verbs:
  - "create"
  - "update"
  - "patch"
- apiGroups:
  - ""
  resources:
  - "serviceaccounts"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resources:
  - "rolebindings"
  - "roles"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "batch"
  resources:
  - "cronjobs"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "estimators.ihpa.ake.cyberagent.co.jp"
  - "fittingjobs.ihpa.ake.cyberagent.co.jp"
  - "intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "authentication.k8s.io"
  resources:
  - "tokenreviews"
  verbs:
  - "create"
- apiGroups:
  - "apiregistration.k8s.io"
  resources:
  - "apiservices"
  verbs:
  - "create"
- apiGroups:
  - "apiregistration.k8s.io"
  resourceNames:
  - "v1beta1.external.metrics.k8s.io"
  resources:
  - "apiservices"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling"
  resources:
  - "horizontalpodautoscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "trimtab.dev"
  resources:
  - "horizontalscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "*"
  resources:
  - "*/scale"
  verbs:
  - "get"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "resizepolicies.trimtab.dev"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - "trimtab.dev"
  resources:
  - "resizepolicies"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "apps"
  resources:
  - "daemonsets"
  - "deployments"
  - "statefulsets"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "resizepolicies.trimtab.dev"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "trimtab.dev"
  resources:
  - "resizepolicies/status"
  verbs:
  - "patch"
- apiGroups:
  - "apps"
  resources:
  - "daemonsets"
  - "deployments"
  - "statefulsets"
  verbs:
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "extension-apiserver-authentication"
  resources:
  - "configmaps"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalercheckpoints"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "events"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "verticalpodautoscalercheckpoints.autoscaling.k8s.io"
  - "verticalpodautoscalers.autoscaling.k8s.io"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - "admissionregistration.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "mutatingwebhookconfigurations"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalers"
  verbs:
  - "create"
  - "patch"
  - "delete"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalers/status"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalercheckpoints"
  verbs:
  - "create"
  - "patch"
  - "delete"
- apiGroups:
  - ""
  resources:
  - "pods/resize"
  verbs:
  - "patch"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "verticalpodautoscalercheckpoints.autoscaling.k8s.io"
  - "verticalpodautoscalers.autoscaling.k8s.io"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - "admissionregistration.k8s.io"
  resources:
  - "mutatingwebhookconfigurations"
  verbs:
  - "create"
- apiGroups:
  - "admissionregistration.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "mutatingwebhookconfigurations"
  verbs:
  - "patch"
- apiGroups:
  - ""
  resources:
  - "pods"
  - "replicationcontrollers"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "apps"
  resources:
  - "daemonsets"
  - "deployments"
  - "replicasets"
  - "statefulsets"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "batch"
  resources:
  - "cronjobs"
  - "jobs"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - "metrics.k8s.io"
  resources:
  - "pods"
  verbs:
  - "list"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "trimtab"
  labels:
    app.kubernetes.io/name: "trimtab"
  namespace: "kube-system"
rules:
- apiGroups:
  - "coordination.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "leases"
  verbs:
  - "get"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-freeze"
  - "trimtab-pause"
  resources:
  - "configmaps"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-outcomes"
  resources:
  - "configmaps"
  verbs:
  - "get"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-decisions"
  - "trimtab-decisions-1"
  - "trimtab-decisions-2"
  - "trimtab-decisions-3"
  - "trimtab-decisions-4"
  - "trimtab-decisions-5"
  - "trimtab-decisions-6"
  - "trimtab-decisions-7"
  - "trimtab-decisions-8"
  resources:
  - "configmaps"
  verbs:
  - "get"
- apiGroups:
  - "coordination.k8s.io"
  resources:
  - "leases"
  verbs:
  - "create"
- apiGroups:
  - "coordination.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "leases"
  verbs:
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-outcomes"
  resources:
  - "configmaps"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-decisions"
  - "trimtab-decisions-1"
  - "trimtab-decisions-2"
  - "trimtab-decisions-3"
  - "trimtab-decisions-4"
  - "trimtab-decisions-5"
  - "trimtab-decisions-6"
  - "trimtab-decisions-7"
  - "trimtab-decisions-8"
  resources:
  - "configmaps"
  verbs:
  - "create"
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-orders"
  resources:
  - "configmaps"
  verbs:
  - "get"
- apiGroups:
  - ""
  resources:
  - "configmaps"
  verbs:
  - "create"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-orders"
  resources:
  - "configmaps"
  verbs:
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "cluster-autoscaler-status"
  resources:
  - "configmaps"
  verbs:
  - "patch"
  - "delete"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-external"
  resources:
  - "services"
  verbs:
  - "get"
- apiGroups:
  - ""
  resources:
  - "services"
  verbs:
  - "create"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-external"
  resources:
  - "services"
  verbs:
  - "patch"
  - "delete"
- apiGroups:
  - ""
  resources:
  - "secrets"
  verbs:
  - "create"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-ca"
  resources:
  - "secrets"
  verbs:
  - "get"
  - "patch"
---
apiVersion: "policy/v1"
kind: "PodDisruptionBudget"
metadata:
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: "trimtab"
  unhealthyPodEvictionPolicy: "AlwaysAllow"
---
apiVersion: "v1"
kind: "ServiceAccount"
metadata:
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
roleRef:
  kind: "ClusterRole"
  apiGroup: "rbac.authorization.k8s.io"
  name: "trimtab"
subjects:
- kind: "ServiceAccount"
  name: "trimtab"
  namespace: "kube-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
roleRef:
  kind: "Role"
  apiGroup: "rbac.authorization.k8s.io"
  name: "trimtab"
subjects:
- kind: "ServiceAccount"
  name: "trimtab"
  namespace: "kube-system"
---
apiVersion: "v1"
kind: "Service"
metadata:
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/path: "/metrics"
    prometheus.io/port: "8085"
    prometheus.io/scheme: "http"
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
spec:
  ports:
  - name: "https"
    port: 443
    protocol: "TCP"
    targetPort: 8000
  - name: "http"
    port: 8085
    protocol: "TCP"
    targetPort: 8085
  selector:
    app.kubernetes.io/name: "trimtab"
  type: "ClusterIP"
---
apiVersion: "apps/v1"
kind: "Deployment"
metadata:
  labels:
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: "trimtab"
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/path: "/metrics"
        prometheus.io/port: "8085"
        prometheus.io/scheme: "http"
      labels:
        app.kubernetes.io/name: "trimtab"
    spec:
      containers:
      - args:
        - "run"
        image: "trimtab:0.2.0"
        imagePullPolicy: "IfNotPresent"
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: "/q/health/live"
            port: 8085
            scheme: "HTTP"
          initialDelaySeconds: 0
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
        name: "trimtab"
        ports:
        - containerPort: 8000
          name: "https"
          protocol: "TCP"
        - containerPort: 8085
          name: "http"
          protocol: "TCP"
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: "/q/health/ready"
            port: 8085
            scheme: "HTTP"
          initialDelaySeconds: 0
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
        resources:
          limits:
            memory: "1Gi"
          requests:
            cpu: "100m"
            memory: "256Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 60
          httpGet:
            path: "/q/health/started"
            port: 8085
            scheme: "HTTP"
          initialDelaySeconds: 0
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 10
        volumeMounts:
        - mountPath: "/tmp"
          name: "tmp"
      enableServiceLinks: false
      priorityClassName: "system-cluster-critical"
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "trimtab"
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/name: "trimtab"
        maxSkew: 1
        topologyKey: "kubernetes.io/hostname"
        whenUnsatisfiable: "ScheduleAnyway"
      - labelSelector:
          matchLabels:
            app.kubernetes.io/name: "trimtab"
        maxSkew: 1
        topologyKey: "topology.kubernetes.io/zone"
        whenUnsatisfiable: "ScheduleAnyway"
      volumes:
      - emptyDir:
          medium: "Memory"
          sizeLimit: "16Mi"
        name: "tmp"

---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
  labels:
    app.kubernetes.io/managed-by: quarkus
    app.kubernetes.io/name: trimtab
  name: trimtab
  namespace: kube-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: trimtab
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
  labels:
    app.kubernetes.io/managed-by: quarkus
    app.kubernetes.io/name: trimtab
  name: trimtab
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    trimtab.dev/scalers: horizontal.vertical.nodes.resizer.predictive
  name: trimtab-core
rules:
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    trimtab.dev/scalers: vertical.predictive
  name: trimtab-serving
rules:
  - apiGroups:
      - ""
    resourceNames:
      - extension-apiserver-authentication
    resources:
      - configmaps
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
  labels:
    app.kubernetes.io/managed-by: quarkus
    app.kubernetes.io/name: trimtab
  name: trimtab
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: trimtab
subjects:
  - kind: ServiceAccount
    name: trimtab
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    trimtab.dev/scalers: horizontal.vertical.nodes.resizer.predictive
  name: trimtab-core
  namespace: kube-system
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - trimtab
    resources:
      - leases
    verbs:
      - get
      - patch
  - apiGroups:
      - ""
    resourceNames:
      - trimtab-pause
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    trimtab.dev/scalers: vertical.predictive
  name: trimtab-serving
  namespace: kube-system
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
  - apiGroups:
      - ""
    resourceNames:
      - trimtab-ca
    resources:
      - secrets
    verbs:
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
  labels:
    app.kubernetes.io/managed-by: quarkus
    app.kubernetes.io/name: trimtab
  name: trimtab
  namespace: kube-system
roleRef:
  kind: Role
  apiGroup: rbac.authorization.k8s.io
  name: trimtab
subjects:
  - kind: ServiceAccount
    name: trimtab
    namespace: kube-system
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
    prometheus.io/scrape: "true"
    prometheus.io/path: /metrics
    prometheus.io/port: "8085"
    prometheus.io/scheme: http
  labels:
    app.kubernetes.io/name: trimtab
    app.kubernetes.io/managed-by: quarkus
  name: trimtab
  namespace: kube-system
spec:
  ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 8000
    - name: http
      port: 8085
      protocol: TCP
      targetPort: 8085
  selector:
    app.kubernetes.io/name: trimtab
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    app.quarkus.io/quarkus-version: 3.33.2
    prometheus.io/scrape: "true"
    prometheus.io/path: /metrics
    prometheus.io/port: "8085"
    prometheus.io/scheme: http
  labels:
    app.kubernetes.io/managed-by: quarkus
    app.kubernetes.io/name: trimtab
  name: trimtab
  namespace: kube-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: trimtab
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        app.quarkus.io/quarkus-version: 3.33.2
        prometheus.io/scrape: "true"
        prometheus.io/path: /metrics
        prometheus.io/port: "8085"
        prometheus.io/scheme: http
      labels:
        app.kubernetes.io/managed-by: quarkus
        app.kubernetes.io/name: trimtab
    spec:
      containers:
        - args:
            - run
          image: trimtab:0.1.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /q/health/live
              port: 8085
              scheme: HTTP
            initialDelaySeconds: 0
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 10
          name: trimtab
          ports:
            - containerPort: 8000
              name: https
              protocol: TCP
            - containerPort: 8085
              name: http
              protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /q/health/ready
              port: 8085
              scheme: HTTP
            initialDelaySeconds: 0
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 10
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 60
            httpGet:
              path: /q/health/started
              port: 8085
              scheme: HTTP
            initialDelaySeconds: 0
            periodSeconds: 2
            successThreshold: 1
            timeoutSeconds: 10
          volumeMounts:
            - mountPath: /tmp
              name: tmp
      enableServiceLinks: false
      priorityClassName: system-cluster-critical
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: trimtab
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: trimtab
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: trimtab
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      volumes:
        - emptyDir:
            medium: Memory
            sizeLimit: 16Mi
          name: tmp

apiVersion: apps/v1
kind: Deployment
metadata:
  name: xelon-cluster-autoscaler
  namespace: kube-system
  labels: {app.kubernetes.io/name: xelon-cluster-autoscaler}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: xelon-cluster-autoscaler}
  template:
    metadata:
      labels: {app.kubernetes.io/name: xelon-cluster-autoscaler}
    spec:
      serviceAccountName: xelon-cluster-autoscaler
      priorityClassName: system-cluster-critical
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: cluster-autoscaler
          # Build one with `./trimtab image`, and name it under `images:`.
          image: trimtab:0.2.0
          command: [/trimtab, run, --scalers=nodes]
          # The patch in Xelon's guide replaces args/1 and env/0, so those two keep their places.
          args:
            - --cloud-provider=xelon
            - --nodes=MIN:MAX:POOL
            # Xelon's own autoscaler changes one node at a time, and its API has not been tried with more.
            - --max-nodes-per-scaleup=1
            - --max-scale-down-parallelism=1
            - --scale-up-from-zero=false
          env:
            # Not the Secret's baseUrl, which Xelon's chart sets to the v1 API.
            - name: XELON_BASE_URL
              value: https://hq.xelon.ch/api/v2/
            - name: XELON_TOKEN
              valueFrom: {secretKeyRef: {name: xelon-api-credentials, key: token}}
            - name: XELON_CLIENT_ID
              valueFrom: {secretKeyRef: {name: xelon-api-credentials, key: clientId}}
            - name: XELON_KUBERNETES_CLUSTER_ID
              valueFrom: {secretKeyRef: {name: xelon-api-credentials, key: kubernetesClusterId}}
          ports:
            - {name: http, containerPort: 8085}
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: 500m, memory: 600Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}

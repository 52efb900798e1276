# The input of the generated manifests. Quarkus adds the Service, the ports, the image and the probes.
# A role labelled trimtab.dev/scalers holds the rights that those scalers need. `trimtab manifests` and the Helm chart
# merge the chosen ones into one ClusterRole and one Role. docs/security.md gives the reason for each right.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: trimtab
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trimtab
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      serviceAccountName: trimtab
      priorityClassName: system-cluster-critical
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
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
      containers:
        - name: trimtab
          args: [run]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        # In memory, so that it does not keep the node from being drained.
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: trimtab
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: trimtab
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: trimtab}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: trimtab
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trimtab}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab-core
  labels: {trimtab.dev/scalers: horizontal.vertical.nodes.resizer.predictive}
rules:
  # RBAC cannot restrict `create` by name, except in a server-side apply, which is how the CRDs are created.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [trimtab], verbs: [get, patch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [trimtab-freeze, trimtab-pause], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [trimtab-outcomes], verbs: [get, create, patch]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [trimtab-decisions, trimtab-decisions-1, trimtab-decisions-2, trimtab-decisions-3, trimtab-decisions-4, trimtab-decisions-5, trimtab-decisions-6, trimtab-decisions-7, trimtab-decisions-8]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-core
  labels: {trimtab.dev/scalers: horizontal.vertical.nodes.resizer.predictive}
rules:
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [trimtab], verbs: [list, watch]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [trimtab], verbs: [get, delete]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: [v1beta1.external.metrics.k8s.io], verbs: [get, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-incumbents
  labels: {trimtab.dev/scalers: vertical.nodes.predictive}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [cluster-autoscaler, vpa-admission-controller], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [list, watch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab-serving
  labels: {trimtab.dev/scalers: vertical.predictive}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [trimtab-ca], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-serving
  labels: {trimtab.dev/scalers: vertical.predictive}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-view
  labels: {trimtab.dev/scalers: horizontal.vertical.nodes.predictive}
rules:
  - {apiGroups: [""], resources: [pods, replicationcontrollers], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets], verbs: [get, list, watch]}
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [get, list, watch]}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-replica-targets
  labels: {trimtab.dev/scalers: horizontal.vertical}
rules:
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, watch]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers], verbs: [get, list, watch]}
  - {apiGroups: ["*"], resources: ["*/scale"], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-node-list
  labels: {trimtab.dev/scalers: vertical.nodes.resizer}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-evictions
  labels: {trimtab.dev/scalers: vertical.nodes}
rules:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [pods], verbs: [patch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [""], resources: [limitranges, namespaces, persistentvolumeclaims, persistentvolumes, resourcequotas], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments], verbs: [list, watch]}
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceclaims, resourceclaimtemplates, resourceslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-horizontal
  labels: {trimtab.dev/scalers: horizontal}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: [horizontalscalers.trimtab.dev], verbs: [get, create, patch]}
  - {apiGroups: ["*"], resources: ["*/scale"], verbs: [patch]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers/status], verbs: [patch]}
  - {apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}
  - {apiGroups: [custom.metrics.k8s.io, external.metrics.k8s.io], resources: ["*"], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-vertical
  labels: {trimtab.dev/scalers: vertical}
rules:
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalercheckpoints], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [verticalpodautoscalercheckpoints.autoscaling.k8s.io, verticalpodautoscalers.autoscaling.k8s.io]
    verbs: [get, create, patch]
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [create]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [trimtab], verbs: [list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-nodes
  labels: {trimtab.dev/scalers: nodes}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [patch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-priority-expander], verbs: [list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments, machinepools, machinesets], verbs: [get, list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments/scale, machinepools/scale, machinesets/scale], verbs: [patch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machines], verbs: [list, watch, patch]}
  - {apiGroups: [infrastructure.cluster.x-k8s.io], resources: ["*"], verbs: [get]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [capacitybuffers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [podtemplates], verbs: [list, watch]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [capacitybuffers/status], verbs: [patch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [capacitybuffers.autoscaling.x-k8s.io], resources: [customresourcedefinitions], verbs: [get, create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab-nodes
  labels: {trimtab.dev/scalers: nodes}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [trimtab-orders], verbs: [get, patch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-resizer
  labels: {trimtab.dev/scalers: resizer}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: [resizepolicies.trimtab.dev], verbs: [get, create, patch]}
  - {apiGroups: [trimtab.dev], resources: [resizepolicies], verbs: [get, list, watch]}
  - {apiGroups: [trimtab.dev], resources: [resizepolicies/status], verbs: [patch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [get, list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-predictive
  labels: {trimtab.dev/scalers: predictive}
rules:
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [intelligenthorizontalpodautoscalers], verbs: [get, list, watch, patch]}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [estimators, fittingjobs], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [estimators/status, fittingjobs/status, intelligenthorizontalpodautoscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update, patch]}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, roles], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [batch], resources: [cronjobs], verbs: [create, patch]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [estimators.ihpa.ake.cyberagent.co.jp, fittingjobs.ihpa.ake.cyberagent.co.jp, intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp]
    verbs: [get, create, patch]
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [create]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: [v1beta1.external.metrics.k8s.io], verbs: [list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab-predictive
  labels: {trimtab.dev/scalers: predictive}
rules:
  - {apiGroups: [""], resources: [services], verbs: [create]}
  - {apiGroups: [""], resources: [services], resourceNames: [trimtab-external], verbs: [get, patch, delete]}

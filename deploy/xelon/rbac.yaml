# No Secret can be read: the kubelet passes the credentials in the environment.
apiVersion: v1
kind: ServiceAccount
metadata: {name: xelon-cluster-autoscaler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: xelon-cluster-autoscaler}
rules:
  # Taints and cordons, and the fresh reads before a node is removed.
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  # Trimtab stands down while Cluster Autoscaler runs, in whichever namespace, unless that is only a tenant's look-alike.
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [cluster-autoscaler], verbs: [list, watch]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-autoscaler-priority-expander, cluster-autoscaler-status]
    verbs: [list, watch]
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [trimtab], verbs: [list, watch]}
  # What decides whether a pod may move, and where it fits.
  - apiGroups: [""]
    resources: [namespaces, persistentvolumeclaims, persistentvolumes, replicationcontrollers]
    verbs: [list, watch]
  - {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets], verbs: [list, watch]}
  - {apiGroups: [""], resources: [limitranges], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, resourceclaims, resourceclaimtemplates, resourceslices]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: xelon-cluster-autoscaler, namespace: kube-system}
rules:
  # RBAC cannot restrict `create` by name.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [trimtab], verbs: [get, patch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [trimtab-orders, trimtab-outcomes], verbs: [get, patch]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [trimtab-decisions, trimtab-decisions-1, trimtab-decisions-2, trimtab-decisions-3, trimtab-decisions-4, trimtab-decisions-5, trimtab-decisions-6, trimtab-decisions-7, trimtab-decisions-8]
    verbs: [get, patch]
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [patch, delete]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [trimtab-freeze, trimtab-pause], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: xelon-cluster-autoscaler}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: xelon-cluster-autoscaler}
subjects:
  - {kind: ServiceAccount, name: xelon-cluster-autoscaler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: xelon-cluster-autoscaler, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: xelon-cluster-autoscaler}
subjects:
  - {kind: ServiceAccount, name: xelon-cluster-autoscaler, namespace: kube-system}

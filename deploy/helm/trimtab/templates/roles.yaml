{{- /* `./trimtab generate` writes this file from src/main/kubernetes/kubernetes.yml. */ -}}
{{- if .Values.rbac.create }}
{{- $running := .Values.scalers }}
{{- $acting := .Values.observe | ternary list $running }}
{{- range .Values.observeScalers }}{{ $acting = without $acting . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab
  labels: {{- include "trimtab.labels" . | nindent 4 }}
rules:
  - {apiGroups: [rbac.authorization.k8s.io], resourceNames: [trimtab], resources: [clusterroles], verbs: [list, watch]}
  - {apiGroups: [admissionregistration.k8s.io], resourceNames: [trimtab], resources: [mutatingwebhookconfigurations], verbs: [get]}
  - {apiGroups: [apiregistration.k8s.io], resourceNames: [v1beta1.external.metrics.k8s.io], resources: [apiservices], verbs: [get]}
{{- if not .Values.observe }}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [admissionregistration.k8s.io], resourceNames: [trimtab], resources: [mutatingwebhookconfigurations], verbs: [delete]}
  - {apiGroups: [apiregistration.k8s.io], resourceNames: [v1beta1.external.metrics.k8s.io], resources: [apiservices], verbs: [delete]}
{{- end }}
{{- if or (has "vertical" $running) (has "nodes" $running) }}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [""], resources: [limitranges, namespaces, persistentvolumeclaims, persistentvolumes, resourcequotas], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments], verbs: [list, watch]}
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceclaims, resourceclaimtemplates, resourceslices], verbs: [list, watch]}
{{- end }}
{{- if or (has "vertical" $acting) (has "nodes" $acting) }}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [pods], verbs: [patch]}
{{- end }}
{{- if has "horizontal" $running }}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [horizontalscalers.trimtab.dev], resources: [customresourcedefinitions], verbs: [get]}
  - {apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}
  - {apiGroups: [custom.metrics.k8s.io, external.metrics.k8s.io], resources: ["*"], verbs: [get, list]}
{{- end }}
{{- if has "horizontal" $acting }}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [horizontalscalers.trimtab.dev], resources: [customresourcedefinitions], verbs: [create, patch]}
  - {apiGroups: ["*"], resources: ["*/scale"], verbs: [patch]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers/status], verbs: [patch]}
{{- end }}
{{- if or (has "vertical" $running) (has "nodes" $running) (has "predictive" $running) }}
  - {apiGroups: [coordination.k8s.io], resourceNames: [cluster-autoscaler, vpa-admission-controller], resources: [leases], verbs: [list, watch]}
  - {apiGroups: [""], resourceNames: [cluster-autoscaler-status], resources: [configmaps], verbs: [list, watch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list]}
{{- end }}
{{- if or (has "vertical" $acting) (has "nodes" $acting) (has "predictive" $acting) }}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
{{- end }}
{{- if or (has "vertical" $running) (has "nodes" $running) (has "resizer" $running) }}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
{{- end }}
{{- if has "nodes" $running }}
  - {apiGroups: [""], resourceNames: [cluster-autoscaler-priority-expander], resources: [configmaps], verbs: [list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments, machinepools, machinesets], verbs: [get, list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machines], verbs: [list, watch]}
  - {apiGroups: [infrastructure.cluster.x-k8s.io], resources: ["*"], verbs: [get]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [capacitybuffers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [podtemplates], verbs: [list, watch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [capacitybuffers.autoscaling.x-k8s.io], resources: [customresourcedefinitions], verbs: [get]}
{{- end }}
{{- if has "nodes" $acting }}
  - {apiGroups: [""], resources: [nodes], verbs: [patch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments/scale, machinepools/scale, machinesets/scale], verbs: [patch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machines], verbs: [patch]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [capacitybuffers/status], verbs: [patch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [capacitybuffers.autoscaling.x-k8s.io], resources: [customresourcedefinitions], verbs: [create, patch]}
{{- end }}
{{- if has "predictive" $running }}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [intelligenthorizontalpodautoscalers], verbs: [get, list, watch]}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [estimators, fittingjobs], verbs: [get, list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, list, watch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, roles], verbs: [get, list, watch]}
  - {apiGroups: [""], resourceNames: [kube-system], resources: [namespaces], verbs: [get]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [estimators.ihpa.ake.cyberagent.co.jp, fittingjobs.ihpa.ake.cyberagent.co.jp, intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp], resources: [customresourcedefinitions], verbs: [get]}
  - {apiGroups: [apiregistration.k8s.io], resourceNames: [v1beta1.external.metrics.k8s.io], resources: [apiservices], verbs: [list, watch]}
{{- end }}
{{- if has "predictive" $acting }}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [intelligenthorizontalpodautoscalers], verbs: [patch]}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [estimators, fittingjobs], verbs: [create, patch, delete]}
  - {apiGroups: [ihpa.ake.cyberagent.co.jp], resources: [estimators/status, fittingjobs/status, intelligenthorizontalpodautoscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [create, patch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [create, update, patch]}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [create, patch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, roles], verbs: [create, patch]}
  - {apiGroups: [batch], resources: [cronjobs], verbs: [create, patch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [estimators.ihpa.ake.cyberagent.co.jp, fittingjobs.ihpa.ake.cyberagent.co.jp, intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp], resources: [customresourcedefinitions], verbs: [create, patch]}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [create]}
  - {apiGroups: [apiregistration.k8s.io], resourceNames: [v1beta1.external.metrics.k8s.io], resources: [apiservices], verbs: [patch]}
{{- end }}
{{- if or (has "horizontal" $running) (has "vertical" $running) }}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, watch]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers], verbs: [get, list, watch]}
  - {apiGroups: ["*"], resources: ["*/scale"], verbs: [get]}
{{- end }}
{{- if has "resizer" $running }}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [resizepolicies.trimtab.dev], resources: [customresourcedefinitions], verbs: [get]}
  - {apiGroups: [trimtab.dev], resources: [resizepolicies], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [get, list, watch]}
{{- end }}
{{- if has "resizer" $acting }}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [resizepolicies.trimtab.dev], resources: [customresourcedefinitions], verbs: [create, patch]}
  - {apiGroups: [trimtab.dev], resources: [resizepolicies/status], verbs: [patch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [patch]}
{{- end }}
{{- if or (has "vertical" $running) (has "predictive" $running) }}
  - {apiGroups: [""], resourceNames: [extension-apiserver-authentication], resources: [configmaps], verbs: [list, watch]}
{{- end }}
{{- if has "vertical" $running }}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [get, list, watch]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalercheckpoints], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [verticalpodautoscalercheckpoints.autoscaling.k8s.io, verticalpodautoscalers.autoscaling.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
  - {apiGroups: [admissionregistration.k8s.io], resourceNames: [trimtab], resources: [mutatingwebhookconfigurations], verbs: [list, watch]}
{{- end }}
{{- if has "vertical" $acting }}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [create, patch, delete]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers/status], verbs: [patch]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalercheckpoints], verbs: [create, patch, delete]}
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  - {apiGroups: [apiextensions.k8s.io], resourceNames: [verticalpodautoscalercheckpoints.autoscaling.k8s.io, verticalpodautoscalers.autoscaling.k8s.io], resources: [customresourcedefinitions], verbs: [create, patch]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [create]}
  - {apiGroups: [admissionregistration.k8s.io], resourceNames: [trimtab], resources: [mutatingwebhookconfigurations], verbs: [patch]}
{{- end }}
{{- if or (has "horizontal" $running) (has "vertical" $running) (has "nodes" $running) (has "predictive" $running) }}
  - {apiGroups: [""], resources: [pods, replicationcontrollers], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets], verbs: [get, list, watch]}
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [get, list, watch]}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
rules:
  - {apiGroups: [coordination.k8s.io], resourceNames: [trimtab], resources: [leases], verbs: [get]}
  - {apiGroups: [""], resourceNames: [trimtab-freeze, trimtab-pause], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: [""], resourceNames: [trimtab-outcomes], resources: [configmaps], verbs: [get]}
  - {apiGroups: [""], resourceNames: [trimtab-decisions, trimtab-decisions-1, trimtab-decisions-2, trimtab-decisions-3, trimtab-decisions-4, trimtab-decisions-5, trimtab-decisions-6, trimtab-decisions-7, trimtab-decisions-8], resources: [configmaps], verbs: [get]}
{{- if not .Values.observe }}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resourceNames: [trimtab], resources: [leases], verbs: [patch]}
  - {apiGroups: [""], resourceNames: [trimtab-outcomes], resources: [configmaps], verbs: [create, patch]}
  - {apiGroups: [""], resourceNames: [trimtab-decisions, trimtab-decisions-1, trimtab-decisions-2, trimtab-decisions-3, trimtab-decisions-4, trimtab-decisions-5, trimtab-decisions-6, trimtab-decisions-7, trimtab-decisions-8], resources: [configmaps], verbs: [create, patch]}
{{- end }}
{{- if has "nodes" $running }}
  - {apiGroups: [""], resourceNames: [trimtab-orders], resources: [configmaps], verbs: [get]}
{{- end }}
{{- if has "nodes" $acting }}
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resourceNames: [trimtab-orders], resources: [configmaps], verbs: [patch]}
  - {apiGroups: [""], resourceNames: [cluster-autoscaler-status], resources: [configmaps], verbs: [patch, delete]}
{{- end }}
{{- if has "predictive" $running }}
  - {apiGroups: [""], resourceNames: [trimtab-external], resources: [services], verbs: [get]}
{{- end }}
{{- if has "predictive" $acting }}
  - {apiGroups: [""], resources: [services], verbs: [create]}
  - {apiGroups: [""], resourceNames: [trimtab-external], resources: [services], verbs: [patch, delete]}
{{- end }}
{{- if or (has "vertical" $acting) (has "predictive" $acting) }}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resourceNames: [trimtab-ca], resources: [secrets], verbs: [get, patch]}
{{- end }}
{{- end }}

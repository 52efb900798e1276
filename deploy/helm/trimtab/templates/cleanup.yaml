{{- /*
Helm takes the controller's rights away before its pods have stopped, so they cannot undo a drain or take forecasts out
of HPAs. This Job does it afterwards, with rights of its own that go with it.
*/ -}}
{{- if and .Values.cleanupOnUninstall .Values.rbac.create (not .Values.observe) -}}
{{- $name := print (include "trimtab.fullname" .) "-cleanup" -}}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{ toJson $hook }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  annotations: {{ toJson $hook }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [trimtab, cluster-autoscaler], verbs: [list]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [list]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
  - {apiGroups: [""], resources: [services], resourceNames: [trimtab-external], verbs: [list, delete]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, patch]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers, resizepolicies], verbs: [get, list]}
  - {apiGroups: [trimtab.dev], resources: [horizontalscalers/status, resizepolicies/status], verbs: [patch]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: [v1beta1.external.metrics.k8s.io], verbs: [list, delete]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [trimtab], verbs: [list, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  annotations: {{ toJson $hook }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{ toJson (merge (dict "helm.sh/hook-weight" "1") $hook) }}
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 150
  template:
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      {{- include "trimtab.placement" . | nindent 6 }}
      containers:
        - name: cleanup
          {{- include "trimtab.image" . | nindent 10 }}
          args: [cleanup]
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          resources:
            requests: {cpu: 50m, memory: 100Mi}
            limits: {memory: 512Mi}
{{- end }}

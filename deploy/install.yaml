# What `trimtab manifests` prints. `./trimtab generate` writes this file.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "estimators.ihpa.ake.cyberagent.co.jp"
spec:
  group: "ihpa.ake.cyberagent.co.jp"
  names:
    kind: "Estimator"
    plural: "estimators"
    singular: "estimator"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.metricName"
      name: "Metric"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type=='ForecastReady')].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.forecast.value"
      name: "Forecast"
      priority: 0
      type: "string"
    - jsonPath: ".status.training.missingHistory"
      name: "Missing"
      priority: 0
      type: "string"
    - jsonPath: ".status.training.recentError"
      name: "Error"
      priority: 0
      type: "string"
    name: "v1beta2"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              baseMetricName:
                type: "string"
              baseMetricTags:
                items:
                  type: "string"
                type: "array"
              dataConfigMap:
                properties:
                  name:
                    type: "string"
                type: "object"
              gapMinutes:
                maximum: 1440.0
                minimum: 1.0
                type: "integer"
              metricName:
                type: "string"
              metricTags:
                items:
                  type: "string"
                type: "array"
              mode:
                enum:
                - "adjust"
                - "raw"
                type: "string"
              provider:
                properties:
                  datadog:
                    properties:
                      apikey:
                        type: "string"
                      appkey:
                        type: "string"
                      keysFrom:
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                            prefix:
                              type: "string"
                            secretRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                          type: "object"
                        maxItems: 10
                        type: "array"
                    type: "object"
                  name:
                    type: "string"
                  prometheus:
                    x-kubernetes-preserve-unknown-fields: true
                type: "object"
            required:
            - "dataConfigMap"
            - "metricName"
            - "metricTags"
            - "provider"
            type: "object"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  required:
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              external:
                properties:
                  expires:
                    type: "string"
                  name:
                    type: "string"
                  selector:
                    type: "string"
                  value:
                    type: "string"
                type: "object"
              forecast:
                properties:
                  expires:
                    type: "string"
                  lower:
                    type: "string"
                  raw:
                    type: "string"
                  upper:
                    type: "string"
                  value:
                    type: "string"
                type: "object"
              training:
                properties:
                  changePoint:
                    type: "string"
                  lastTrained:
                    type: "string"
                  missingHistory:
                    type: "string"
                  recentError:
                    type: "string"
                type: "object"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "fittingjobs.ihpa.ake.cyberagent.co.jp"
spec:
  group: "ihpa.ake.cyberagent.co.jp"
  names:
    kind: "FittingJob"
    plural: "fittingjobs"
    shortNames:
    - "fj"
    singular: "fittingjob"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.metric.name"
      name: "Metric"
      priority: 0
      type: "string"
    - jsonPath: ".status.fitter"
      name: "Fitter"
      priority: 0
      type: "string"
    - jsonPath: ".status.schedule"
      name: "Schedule"
      priority: 0
      type: "string"
    name: "v1beta2"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              activeDeadlineSeconds:
                minimum: 1.0
                type: "integer"
              affinity:
                x-kubernetes-preserve-unknown-fields: true
              args:
                items:
                  type: "string"
                type: "array"
              backoffLimit:
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              changePointDetectionConfig:
                properties:
                  lag:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  percentageThreshold:
                    maximum: 99.0
                    minimum: 1.0
                    type: "integer"
                  testFeatures:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  testRows:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  trajectoryFeatures:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  trajectoryRows:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  windowSize:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                type: "object"
              command:
                items:
                  type: "string"
                type: "array"
              completions:
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              customConfig:
                type: "string"
              dataConfigMap:
                properties:
                  name:
                    type: "string"
                type: "object"
              env:
                items:
                  x-kubernetes-preserve-unknown-fields: true
                type: "array"
              envFrom:
                items:
                  properties:
                    configMapRef:
                      properties:
                        name:
                          type: "string"
                        optional:
                          type: "boolean"
                      type: "object"
                    prefix:
                      type: "string"
                    secretRef:
                      properties:
                        name:
                          type: "string"
                        optional:
                          type: "boolean"
                      type: "object"
                  type: "object"
                type: "array"
              executeOn:
                maximum: 23.0
                minimum: 0.0
                type: "integer"
              image:
                type: "string"
              imagePullPolicy:
                type: "string"
              imagePullSecrets:
                items:
                  properties:
                    name:
                      type: "string"
                  type: "object"
                type: "array"
              metric:
                properties:
                  name:
                    type: "string"
                  selector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: "string"
                            operator:
                              type: "string"
                            values:
                              items:
                                type: "string"
                              type: "array"
                          type: "object"
                        type: "array"
                      matchLabels:
                        additionalProperties:
                          type: "string"
                        type: "object"
                    type: "object"
                type: "object"
              nodeSelector:
                additionalProperties:
                  type: "string"
                type: "object"
              provider:
                properties:
                  datadog:
                    properties:
                      apikey:
                        type: "string"
                      appkey:
                        type: "string"
                      keysFrom:
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                            prefix:
                              type: "string"
                            secretRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                          type: "object"
                        maxItems: 10
                        type: "array"
                    type: "object"
                  name:
                    type: "string"
                  prometheus:
                    x-kubernetes-preserve-unknown-fields: true
                type: "object"
              resources:
                x-kubernetes-preserve-unknown-fields: true
              seasonality:
                enum:
                - "auto"
                - "daily"
                - "weekly"
                - "yearly"
                type: "string"
              serviceAccountName:
                type: "string"
              tolerations:
                items:
                  x-kubernetes-preserve-unknown-fields: true
                type: "array"
              volumes:
                items:
                  x-kubernetes-preserve-unknown-fields: true
                type: "array"
            type: "object"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  required:
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              fitter:
                type: "string"
              schedule:
                type: "string"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "horizontalscalers.trimtab.dev"
spec:
  group: "trimtab.dev"
  names:
    kind: "HorizontalScaler"
    plural: "horizontalscalers"
    shortNames:
    - "hs"
    singular: "horizontalscaler"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".spec.maxReplicas"
      name: "MaxPods"
      priority: 0
      type: "integer"
    - jsonPath: ".spec.minReplicas"
      name: "MinPods"
      priority: 0
      type: "integer"
    - jsonPath: ".spec.scaleTargetRef.kind"
      name: "Kind"
      priority: 1
      type: "string"
    - jsonPath: ".spec.scaleTargetRef.name"
      name: "Target"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"ScalingActive\")].reason"
      name: "Status"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"ScalingLimited\")].reason"
      name: "Limit"
      priority: 1
      type: "string"
    - jsonPath: ".status.currentMetrics[*].resource.current.averageUtilization"
      name: "Utilization"
      priority: 0
      type: "integer"
    - jsonPath: ".status.currentReplicas"
      name: "Replicas"
      priority: 0
      type: "integer"
    - jsonPath: ".status.desiredReplicas"
      name: "Desired"
      priority: 0
      type: "integer"
    - jsonPath: ".status.lastScaleTime"
      name: "Last scaled"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              behavior:
                properties:
                  scaleDown:
                    properties:
                      policies:
                        items:
                          properties:
                            periodSeconds:
                              maximum: 1800.0
                              minimum: 1.0
                              type: "integer"
                            type:
                              pattern: "^(Pods|Percent)$"
                              type: "string"
                            value:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                          required:
                          - "periodSeconds"
                          - "type"
                          - "value"
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      selectPolicy:
                        pattern: "^(Max|Min|Disabled)$"
                        type: "string"
                      stabilizationWindowSeconds:
                        maximum: 3600.0
                        minimum: 0.0
                        type: "integer"
                      tolerance:
                        x-kubernetes-preserve-unknown-fields: true
                    type: "object"
                  scaleUp:
                    properties:
                      policies:
                        items:
                          properties:
                            periodSeconds:
                              maximum: 1800.0
                              minimum: 1.0
                              type: "integer"
                            type:
                              pattern: "^(Pods|Percent)$"
                              type: "string"
                            value:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                          required:
                          - "periodSeconds"
                          - "type"
                          - "value"
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      selectPolicy:
                        pattern: "^(Max|Min|Disabled)$"
                        type: "string"
                      stabilizationWindowSeconds:
                        maximum: 3600.0
                        minimum: 0.0
                        type: "integer"
                      tolerance:
                        x-kubernetes-preserve-unknown-fields: true
                    type: "object"
                type: "object"
              maxReplicas:
                maximum: 2.147483647E9
                minimum: 1.0
                type: "integer"
              metrics:
                items:
                  properties:
                    containerResource:
                      properties:
                        container:
                          type: "string"
                        name:
                          type: "string"
                        target:
                          properties:
                            averageUtilization:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                            averageValue:
                              x-kubernetes-preserve-unknown-fields: true
                            type:
                              pattern: "^(Utilization|Value|AverageValue)$"
                              type: "string"
                            value:
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - "type"
                          type: "object"
                      required:
                      - "container"
                      - "name"
                      - "target"
                      type: "object"
                    external:
                      properties:
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        target:
                          properties:
                            averageUtilization:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                            averageValue:
                              x-kubernetes-preserve-unknown-fields: true
                            type:
                              pattern: "^(Utilization|Value|AverageValue)$"
                              type: "string"
                            value:
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - "type"
                          type: "object"
                      required:
                      - "metric"
                      - "target"
                      type: "object"
                    object:
                      properties:
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        target:
                          properties:
                            averageUtilization:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                            averageValue:
                              x-kubernetes-preserve-unknown-fields: true
                            type:
                              pattern: "^(Utilization|Value|AverageValue)$"
                              type: "string"
                            value:
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - "type"
                          type: "object"
                      required:
                      - "describedObject"
                      - "metric"
                      - "target"
                      type: "object"
                    pods:
                      properties:
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        target:
                          properties:
                            averageUtilization:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                            averageValue:
                              x-kubernetes-preserve-unknown-fields: true
                            type:
                              pattern: "^(Utilization|Value|AverageValue)$"
                              type: "string"
                            value:
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - "type"
                          type: "object"
                      required:
                      - "metric"
                      - "target"
                      type: "object"
                    resource:
                      properties:
                        name:
                          type: "string"
                        target:
                          properties:
                            averageUtilization:
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: "integer"
                            averageValue:
                              x-kubernetes-preserve-unknown-fields: true
                            type:
                              pattern: "^(Utilization|Value|AverageValue)$"
                              type: "string"
                            value:
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - "type"
                          type: "object"
                      required:
                      - "name"
                      - "target"
                      type: "object"
                    type:
                      pattern: "^(Resource|ContainerResource|Pods|Object|External)$"
                      type: "string"
                  required:
                  - "type"
                  type: "object"
                maxItems: 64
                type: "array"
              minReplicas:
                default: 1
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              scaleTargetRef:
                properties:
                  apiVersion:
                    type: "string"
                  kind:
                    type: "string"
                  name:
                    type: "string"
                required:
                - "kind"
                - "name"
                type: "object"
            required:
            - "maxReplicas"
            - "scaleTargetRef"
            type: "object"
            x-kubernetes-validations:
            - message: "maxReplicas must be at least minReplicas"
              rule: "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              currentMetrics:
                items:
                  properties:
                    containerResource:
                      properties:
                        container:
                          type: "string"
                        current:
                          properties:
                            averageUtilization:
                              type: "integer"
                            averageValue:
                              type: "string"
                            value:
                              type: "string"
                          type: "object"
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        name:
                          type: "string"
                      type: "object"
                    external:
                      properties:
                        container:
                          type: "string"
                        current:
                          properties:
                            averageUtilization:
                              type: "integer"
                            averageValue:
                              type: "string"
                            value:
                              type: "string"
                          type: "object"
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        name:
                          type: "string"
                      type: "object"
                    object:
                      properties:
                        container:
                          type: "string"
                        current:
                          properties:
                            averageUtilization:
                              type: "integer"
                            averageValue:
                              type: "string"
                            value:
                              type: "string"
                          type: "object"
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        name:
                          type: "string"
                      type: "object"
                    pods:
                      properties:
                        container:
                          type: "string"
                        current:
                          properties:
                            averageUtilization:
                              type: "integer"
                            averageValue:
                              type: "string"
                            value:
                              type: "string"
                          type: "object"
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        name:
                          type: "string"
                      type: "object"
                    resource:
                      properties:
                        container:
                          type: "string"
                        current:
                          properties:
                            averageUtilization:
                              type: "integer"
                            averageValue:
                              type: "string"
                            value:
                              type: "string"
                          type: "object"
                        describedObject:
                          properties:
                            apiVersion:
                              type: "string"
                            kind:
                              type: "string"
                            name:
                              type: "string"
                          required:
                          - "kind"
                          - "name"
                          type: "object"
                        metric:
                          properties:
                            name:
                              type: "string"
                            selector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    required:
                                    - "key"
                                    - "operator"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                          required:
                          - "name"
                          type: "object"
                        name:
                          type: "string"
                      type: "object"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              currentReplicas:
                type: "integer"
              desiredReplicas:
                type: "integer"
              lastScaleTime:
                type: "string"
              observedGeneration:
                type: "integer"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp"
spec:
  group: "ihpa.ake.cyberagent.co.jp"
  names:
    kind: "IntelligentHorizontalPodAutoscaler"
    plural: "intelligenthorizontalpodautoscalers"
    shortNames:
    - "ihpa"
    singular: "intelligenthorizontalpodautoscaler"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.template.spec.scaleTargetRef.name"
      name: "Target"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type=='ForecastReady')].reason"
      name: "Reason"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type=='ForecastReady')].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.forecastReplicas"
      name: "Forecast"
      priority: 0
      type: "integer"
    - jsonPath: ".status.route"
      name: "Route"
      priority: 0
      type: "string"
    name: "v1beta2"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              estimator:
                properties:
                  gapMinutes:
                    maximum: 1440.0
                    minimum: 1.0
                    type: "integer"
                  mode:
                    enum:
                    - "adjust"
                    - "raw"
                    type: "string"
                type: "object"
              metricProvider:
                properties:
                  datadog:
                    properties:
                      apikey:
                        type: "string"
                      appkey:
                        type: "string"
                      keysFrom:
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                            prefix:
                              type: "string"
                            secretRef:
                              properties:
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                          type: "object"
                        maxItems: 10
                        type: "array"
                    type: "object"
                  name:
                    type: "string"
                  prometheus:
                    x-kubernetes-preserve-unknown-fields: true
                type: "object"
              template:
                properties:
                  metadata:
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    properties:
                      behavior:
                        properties:
                          scaleDown:
                            properties:
                              policies:
                                items:
                                  properties:
                                    periodSeconds:
                                      type: "integer"
                                    type:
                                      type: "string"
                                    value:
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              selectPolicy:
                                type: "string"
                              stabilizationWindowSeconds:
                                type: "integer"
                              tolerance:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                x-kubernetes-int-or-string: true
                            type: "object"
                          scaleUp:
                            properties:
                              policies:
                                items:
                                  properties:
                                    periodSeconds:
                                      type: "integer"
                                    type:
                                      type: "string"
                                    value:
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              selectPolicy:
                                type: "string"
                              stabilizationWindowSeconds:
                                type: "integer"
                              tolerance:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                x-kubernetes-int-or-string: true
                            type: "object"
                        type: "object"
                      maxReplicas:
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: "integer"
                      metrics:
                        items:
                          properties:
                            containerResource:
                              properties:
                                container:
                                  type: "string"
                                name:
                                  type: "string"
                                target:
                                  properties:
                                    averageUtilization:
                                      type: "integer"
                                    averageValue:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                    type:
                                      type: "string"
                                    value:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                  type: "object"
                              type: "object"
                            external:
                              properties:
                                metric:
                                  properties:
                                    name:
                                      type: "string"
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                  type: "object"
                                target:
                                  properties:
                                    averageUtilization:
                                      type: "integer"
                                    averageValue:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                    type:
                                      type: "string"
                                    value:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                  type: "object"
                              type: "object"
                            fittingJob:
                              properties:
                                activeDeadlineSeconds:
                                  minimum: 1.0
                                  type: "integer"
                                affinity:
                                  x-kubernetes-preserve-unknown-fields: true
                                args:
                                  items:
                                    type: "string"
                                  type: "array"
                                backoffLimit:
                                  maximum: 2.147483647E9
                                  minimum: 0.0
                                  type: "integer"
                                changePointDetectionConfig:
                                  properties:
                                    lag:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                    percentageThreshold:
                                      maximum: 99.0
                                      minimum: 1.0
                                      type: "integer"
                                    testFeatures:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                    testRows:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                    trajectoryFeatures:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                    trajectoryRows:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                    windowSize:
                                      maximum: 2.147483647E9
                                      minimum: 1.0
                                      type: "integer"
                                  type: "object"
                                command:
                                  items:
                                    type: "string"
                                  type: "array"
                                completions:
                                  maximum: 2.147483647E9
                                  minimum: 0.0
                                  type: "integer"
                                customConfig:
                                  type: "string"
                                env:
                                  items:
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: "array"
                                envFrom:
                                  items:
                                    properties:
                                      configMapRef:
                                        properties:
                                          name:
                                            type: "string"
                                          optional:
                                            type: "boolean"
                                        type: "object"
                                      prefix:
                                        type: "string"
                                      secretRef:
                                        properties:
                                          name:
                                            type: "string"
                                          optional:
                                            type: "boolean"
                                        type: "object"
                                    type: "object"
                                  type: "array"
                                executeOn:
                                  maximum: 23.0
                                  minimum: 0.0
                                  type: "integer"
                                image:
                                  type: "string"
                                imagePullPolicy:
                                  type: "string"
                                imagePullSecrets:
                                  items:
                                    properties:
                                      name:
                                        type: "string"
                                    type: "object"
                                  type: "array"
                                nodeSelector:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                                resources:
                                  x-kubernetes-preserve-unknown-fields: true
                                seasonality:
                                  enum:
                                  - "auto"
                                  - "daily"
                                  - "weekly"
                                  - "yearly"
                                  type: "string"
                                serviceAccountName:
                                  type: "string"
                                tolerations:
                                  items:
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: "array"
                                volumes:
                                  items:
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: "array"
                              type: "object"
                            object:
                              properties:
                                describedObject:
                                  properties:
                                    apiVersion:
                                      type: "string"
                                    kind:
                                      type: "string"
                                    name:
                                      type: "string"
                                  type: "object"
                                metric:
                                  properties:
                                    name:
                                      type: "string"
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                  type: "object"
                                target:
                                  properties:
                                    averageUtilization:
                                      type: "integer"
                                    averageValue:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                    type:
                                      type: "string"
                                    value:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                  type: "object"
                              type: "object"
                            pods:
                              properties:
                                metric:
                                  properties:
                                    name:
                                      type: "string"
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                  type: "object"
                                target:
                                  properties:
                                    averageUtilization:
                                      type: "integer"
                                    averageValue:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                    type:
                                      type: "string"
                                    value:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                  type: "object"
                              type: "object"
                            resource:
                              properties:
                                name:
                                  type: "string"
                                target:
                                  properties:
                                    averageUtilization:
                                      type: "integer"
                                    averageValue:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                    type:
                                      type: "string"
                                    value:
                                      anyOf:
                                      - type: "integer"
                                      - type: "string"
                                      x-kubernetes-int-or-string: true
                                  type: "object"
                              type: "object"
                            type:
                              type: "string"
                          required:
                          - "type"
                          type: "object"
                        maxItems: 20
                        type: "array"
                      minReplicas:
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: "integer"
                      scaleTargetRef:
                        properties:
                          apiVersion:
                            type: "string"
                          kind:
                            type: "string"
                          name:
                            type: "string"
                        type: "object"
                    required:
                    - "maxReplicas"
                    - "scaleTargetRef"
                    type: "object"
                required:
                - "spec"
                type: "object"
            required:
            - "metricProvider"
            - "template"
            type: "object"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  required:
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              forecastReplicas:
                type: "integer"
              metrics:
                items:
                  properties:
                    estimator:
                      type: "string"
                    forecastReplicas:
                      type: "integer"
                    name:
                      type: "string"
                    ready:
                      type: "boolean"
                    training:
                      properties:
                        changePoint:
                          type: "string"
                        lastTrained:
                          type: "string"
                        missingHistory:
                          type: "string"
                        recentError:
                          type: "string"
                      type: "object"
                  type: "object"
                type: "array"
              observedGeneration:
                type: "integer"
              route:
                type: "string"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "resizepolicies.trimtab.dev"
spec:
  group: "trimtab.dev"
  names:
    kind: "ResizePolicy"
    plural: "resizepolicies"
    singular: "resizepolicy"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".spec.container"
      name: "Container"
      priority: 0
      type: "string"
    - jsonPath: ".spec.targetRef.kind"
      name: "Kind"
      priority: 1
      type: "string"
    - jsonPath: ".spec.targetRef.name"
      name: "Target"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Sized\")].reason"
      name: "Status"
      priority: 0
      type: "string"
    - jsonPath: ".status.current.cpu"
      name: "CPU"
      priority: 0
      type: "string"
    - jsonPath: ".status.current.memory"
      name: "Memory"
      priority: 0
      type: "string"
    - jsonPath: ".status.lastResizeTime"
      name: "Last resized"
      priority: 0
      type: "date"
    - jsonPath: ".status.nodes"
      name: "Nodes"
      priority: 0
      type: "integer"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              acceptanceOffset:
                default: 20
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              base:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                type: "object"
              container:
                type: "string"
              perNode:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                type: "object"
              recommendationOffset:
                default: 10
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              scaleDownDelay:
                type: "string"
              scaleUpDelay:
                type: "string"
              targetRef:
                properties:
                  apiVersion:
                    type: "string"
                  kind:
                    pattern: "^(Deployment|StatefulSet|DaemonSet)$"
                    type: "string"
                  name:
                    type: "string"
                required:
                - "kind"
                - "name"
                type: "object"
            required:
            - "base"
            - "container"
            - "targetRef"
            type: "object"
            x-kubernetes-validations:
            - message: "acceptanceOffset must be at least recommendationOffset"
              rule: "self.acceptanceOffset >= self.recommendationOffset"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              current:
                additionalProperties:
                  type: "string"
                type: "object"
              desired:
                additionalProperties:
                  type: "string"
                type: "object"
              lastResizeTime:
                type: "string"
              nodes:
                type: "integer"
              observedGeneration:
                type: "integer"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    api-approved.kubernetes.io: "https://github.com/kubernetes/kubernetes/pull/63797"
  name: "verticalpodautoscalercheckpoints.autoscaling.k8s.io"
spec:
  group: "autoscaling.k8s.io"
  names:
    kind: "VerticalPodAutoscalerCheckpoint"
    plural: "verticalpodautoscalercheckpoints"
    shortNames:
    - "vpacheckpoint"
    singular: "verticalpodautoscalercheckpoint"
  scope: "Namespaced"
  versions:
  - name: "v1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              containerName:
                type: "string"
              vpaObjectName:
                type: "string"
            type: "object"
          status:
            properties:
              cpuHistogram:
                properties:
                  bucketWeights:
                    type: "object"
                    x-kubernetes-preserve-unknown-fields: true
                  referenceTimestamp:
                    type: "string"
                  totalWeight:
                    type: "number"
                type: "object"
              firstSampleStart:
                type: "string"
              lastSampleStart:
                type: "string"
              lastUpdateTime:
                type: "string"
              memoryHistogram:
                properties:
                  bucketWeights:
                    type: "object"
                    x-kubernetes-preserve-unknown-fields: true
                  referenceTimestamp:
                    type: "string"
                  totalWeight:
                    type: "number"
                type: "object"
              totalSamplesCount:
                type: "integer"
              version:
                type: "string"
            type: "object"
        type: "object"
    served: true
    storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    api-approved.kubernetes.io: "https://github.com/kubernetes/kubernetes/pull/63797"
  name: "verticalpodautoscalers.autoscaling.k8s.io"
spec:
  group: "autoscaling.k8s.io"
  names:
    kind: "VerticalPodAutoscaler"
    plural: "verticalpodautoscalers"
    shortNames:
    - "vpa"
    singular: "verticalpodautoscaler"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".\\spec.updatePolicy.updateMode"
      name: "Mode"
      priority: 0
      type: "string"
    - jsonPath: ".\\status.recommendation.containerRecommendations[0].target.cpu"
      name: "CPU"
      priority: 0
      type: "string"
    - jsonPath: ".\\status.recommendation.containerRecommendations[0].target.memory"
      name: "Mem"
      priority: 0
      type: "string"
    - jsonPath: ".\\status['conditions'][?(@.type=='RecommendationProvided')].status"
      name: "Provided"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".spec.updatePolicy.minReplicas"
      name: "MinReplicas"
      priority: 1
      type: "integer"
    - jsonPath: ".spec['updatePolicy'].evictAfterOOMSeconds"
      name: "OOMSeconds"
      priority: 1
      type: "integer"
    name: "v1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              recommenders:
                description: "At most one recommender; none means the default one."
                items:
                  properties:
                    name:
                      type: "string"
                  required:
                  - "name"
                  type: "object"
                type: "array"
              resourcePolicy:
                description: "Bounds and modes for each container."
                properties:
                  containerPolicies:
                    items:
                      properties:
                        containerName:
                          description: "A container's name, or * for those that have no entry."
                          type: "string"
                        controlledResources:
                          items:
                            type: "string"
                          type: "array"
                        controlledValues:
                          enum:
                          - "RequestsAndLimits"
                          - "RequestsOnly"
                          type: "string"
                        maxAllowed:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                        memoryAggregationIntervalCount:
                          minimum: 1.0
                          type: "integer"
                        memoryAggregationIntervalSeconds:
                          maximum: 2.147483647E9
                          minimum: 1.0
                          type: "integer"
                        minAllowed:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                        mode:
                          enum:
                          - "Auto"
                          - "Off"
                          type: "string"
                        oomBumpUpRatio:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          x-kubernetes-int-or-string: true
                        oomMinBumpUp:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          x-kubernetes-int-or-string: true
                        startupBoost:
                          properties:
                            cpu:
                              properties:
                                durationSeconds:
                                  maximum: 2.147483647E9
                                  type: "integer"
                                factor:
                                  maximum: 2.147483647E9
                                  type: "integer"
                                quantity:
                                  anyOf:
                                  - type: "integer"
                                  - type: "string"
                                  x-kubernetes-int-or-string: true
                                type:
                                  enum:
                                  - "Factor"
                                  - "Quantity"
                                  type: "string"
                              required:
                              - "type"
                              type: "object"
                          type: "object"
                      type: "object"
                    type: "array"
                type: "object"
              startupBoost:
                description: "Extra CPU while a pod starts."
                properties:
                  cpu:
                    properties:
                      durationSeconds:
                        maximum: 2.147483647E9
                        type: "integer"
                      factor:
                        maximum: 2.147483647E9
                        type: "integer"
                      quantity:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        x-kubernetes-int-or-string: true
                      type:
                        enum:
                        - "Factor"
                        - "Quantity"
                        type: "string"
                    required:
                    - "type"
                    type: "object"
                type: "object"
              targetRef:
                description: "The controller whose pods are sized."
                properties:
                  apiVersion:
                    type: "string"
                  kind:
                    type: "string"
                  name:
                    type: "string"
                required:
                - "kind"
                - "name"
                type: "object"
              updatePolicy:
                description: "Whether and how running pods are changed."
                properties:
                  evictAfterOOMSeconds:
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  evictionRequirements:
                    items:
                      properties:
                        changeRequirement:
                          enum:
                          - "TargetHigherThanRequests"
                          - "TargetLowerThanRequests"
                          type: "string"
                        resources:
                          items:
                            type: "string"
                          type: "array"
                      required:
                      - "changeRequirement"
                      - "resources"
                      type: "object"
                    type: "array"
                  minReplicas:
                    description: "With fewer live pods, none is disrupted."
                    maximum: 2.147483647E9
                    type: "integer"
                  updateMode:
                    enum:
                    - "Auto"
                    - "InPlace"
                    - "InPlaceOrRecreate"
                    - "Initial"
                    - "Off"
                    - "Recreate"
                    type: "string"
                type: "object"
            required:
            - "targetRef"
            type: "object"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    observedGeneration:
                      type: "integer"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  required:
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              observedGeneration:
                type: "integer"
              recommendation:
                properties:
                  containerRecommendations:
                    items:
                      properties:
                        containerName:
                          type: "string"
                        lowerBound:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                        target:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                        uncappedTarget:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                        upperBound:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          type: "object"
                      required:
                      - "target"
                      type: "object"
                    type: "array"
                type: "object"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "trimtab"
  labels:
    app.kubernetes.io/name: "trimtab"
rules:
- apiGroups:
  - ""
  resources:
  - "events"
  verbs:
  - "create"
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
  - ""
  resources:
  - "nodes"
  verbs:
  - "get"
  - "list"
  - "watch"
- apiGroups:
  - ""
  resources:
  - "pods/eviction"
  verbs:
  - "create"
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
  - "namespaces"
  - "persistentvolumeclaims"
  - "persistentvolumes"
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
  - "custom.metrics.k8s.io"
  - "external.metrics.k8s.io"
  resources:
  - "*"
  verbs:
  - "get"
  - "list"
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
  - "verticalpodautoscalers/status"
  verbs:
  - "patch"
- apiGroups:
  - "autoscaling.k8s.io"
  resources:
  - "verticalpodautoscalercheckpoints"
  verbs:
  - "get"
  - "list"
  - "watch"
  - "create"
  - "patch"
  - "delete"
- apiGroups:
  - ""
  resources:
  - "pods"
  - "pods/resize"
  verbs:
  - "patch"
- apiGroups:
  - ""
  resources:
  - "events"
  - "limitranges"
  - "resourcequotas"
  verbs:
  - "list"
  - "watch"
- apiGroups:
  - "coordination.k8s.io"
  resourceNames:
  - "vpa-admission-controller"
  resources:
  - "leases"
  verbs:
  - "list"
  - "watch"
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
  - "list"
  - "watch"
  - "patch"
- apiGroups:
  - ""
  resources:
  - "nodes"
  verbs:
  - "patch"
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
  - "list"
  - "watch"
  - "patch"
- apiGroups:
  - "infrastructure.cluster.x-k8s.io"
  resources:
  - "*"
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
  - "get"
  - "list"
  - "watch"
  - "patch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "intelligenthorizontalpodautoscalers"
  verbs:
  - "get"
  - "list"
  - "watch"
  - "patch"
- apiGroups:
  - "ihpa.ake.cyberagent.co.jp"
  resources:
  - "estimators"
  - "fittingjobs"
  verbs:
  - "get"
  - "list"
  - "watch"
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
  - "get"
  - "list"
  - "watch"
  - "create"
  - "patch"
- apiGroups:
  - ""
  resources:
  - "configmaps"
  verbs:
  - "get"
  - "list"
  - "watch"
  - "create"
  - "update"
  - "patch"
- apiGroups:
  - ""
  resources:
  - "serviceaccounts"
  verbs:
  - "get"
  - "list"
  - "watch"
  - "create"
  - "patch"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resources:
  - "rolebindings"
  - "roles"
  verbs:
  - "get"
  - "list"
  - "watch"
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
  - ""
  resourceNames:
  - "kube-system"
  resources:
  - "namespaces"
  verbs:
  - "get"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resourceNames:
  - "trimtab"
  resources:
  - "clusterroles"
  verbs:
  - "get"
- apiGroups:
  - "authorization.k8s.io"
  resources:
  - "subjectaccessreviews"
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
  - "get"
  - "list"
  - "watch"
  - "patch"
  - "delete"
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
  - "get"
  - "patch"
- apiGroups:
  - ""
  resourceNames:
  - "trimtab-pause"
  resources:
  - "configmaps"
  verbs:
  - "get"
  - "list"
  - "watch"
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
- apiGroups:
  - "coordination.k8s.io"
  resourceNames:
  - "cluster-autoscaler"
  resources:
  - "leases"
  verbs:
  - "list"
  - "watch"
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
  - "get"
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
  - "cluster-autoscaler-priority-expander"
  resources:
  - "configmaps"
  verbs:
  - "list"
  - "watch"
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
  - "get"
  - "patch"
  - "delete"
---
apiVersion: "policy/v1"
kind: "PodDisruptionBudget"
metadata:
  annotations:
    app.quarkus.io/quarkus-version: "3.33.2"
  labels:
    app.kubernetes.io/managed-by: "quarkus"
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
  annotations:
    app.quarkus.io/quarkus-version: "3.33.2"
  labels:
    app.kubernetes.io/managed-by: "quarkus"
    app.kubernetes.io/name: "trimtab"
  name: "trimtab"
  namespace: "kube-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  annotations:
    app.quarkus.io/quarkus-version: "3.33.2"
  labels:
    app.kubernetes.io/managed-by: "quarkus"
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
  annotations:
    app.quarkus.io/quarkus-version: "3.33.2"
  labels:
    app.kubernetes.io/managed-by: "quarkus"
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
    app.quarkus.io/quarkus-version: "3.33.2"
    prometheus.io/scrape: "true"
    prometheus.io/path: "/metrics"
    prometheus.io/port: "8085"
    prometheus.io/scheme: "http"
  labels:
    app.kubernetes.io/name: "trimtab"
    app.kubernetes.io/managed-by: "quarkus"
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
  annotations:
    app.quarkus.io/quarkus-version: "3.33.2"
    prometheus.io/scrape: "true"
    prometheus.io/path: "/metrics"
    prometheus.io/port: "8085"
    prometheus.io/scheme: "http"
  labels:
    app.kubernetes.io/managed-by: "quarkus"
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
        app.quarkus.io/quarkus-version: "3.33.2"
        prometheus.io/scrape: "true"
        prometheus.io/path: "/metrics"
        prometheus.io/port: "8085"
        prometheus.io/scheme: "http"
      labels:
        app.kubernetes.io/managed-by: "quarkus"
        app.kubernetes.io/name: "trimtab"
    spec:
      containers:
      - args:
        - "run"
        env:
        - name: "QUARKUS_OPERATOR_SDK_CONTROLLERS_ESTIMATOR_NAMESPACES"
          value: "JOSDK_ALL_NAMESPACES"
        - name: "QUARKUS_OPERATOR_SDK_CONTROLLERS_FITTINGJOB_NAMESPACES"
          value: "JOSDK_ALL_NAMESPACES"
        - name: "QUARKUS_OPERATOR_SDK_CONTROLLERS_IHPA_NAMESPACES"
          value: "JOSDK_ALL_NAMESPACES"
        image: "trimtab:0.1.0"
        imagePullPolicy: "IfNotPresent"
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: "/q/health/live"
            port: 8085
            scheme: "HTTP"
          initialDelaySeconds: 0
          periodSeconds: 10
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
            memory: "300Mi"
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

# The node scaler alone, for a Xelon cluster. An overlay sets the image and the pool: see docs/providers.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - deployment.yaml

# The Kustomize base. Set the image with `images:`, and add flags with a patch of the container's `args`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - install.yaml

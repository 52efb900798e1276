# The image that you have built and pushed. Empty keeps the name that a local build gives.
image: ""

# The scalers to run, and to grant rights for. `nodes` runs only with --cloud-provider among the flags.
scalers: [horizontal, vertical, nodes, resizer, predictive]

# Decide and explain, on read-only rights.
observe: false

# Further flags of `trimtab run`, such as --cloud-provider=clusterapi.
flags: []

# The container and the pod. Volumes and their mounts are added; the others replace the generated value.
resources: {}
env: []
volumes: []
volumeMounts: []
nodeSelector: {}
tolerations: []
imagePullSecrets: []

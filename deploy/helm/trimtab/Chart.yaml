apiVersion: v2
name: trimtab
description: All of a Kubernetes cluster's autoscaling in one process
version: 0.1.0
appVersion: 0.1.0

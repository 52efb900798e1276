apiVersion: v2
name: trimtab
description: All of a Kubernetes cluster's autoscaling in one process
version: 0.2.0
appVersion: 0.2.0

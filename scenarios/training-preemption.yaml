# What does it cost research when production training may preempt it?
#
# Without checkpoints, each preemption throws away the whole attempt:
#   muster run scenarios/training-preemption.yaml --set workloads.research.checkpoint=null
apiVersion: muster/v1
kind: Scenario
name: training-preemption
currency: USD
horizon: 14d
scheduler: kube
timing: {podStartup: 45s, podShutdown: 20s}
nodePools:
  - name: gpu
    count: 8
    allocatable: {cpu: 94, memory: 720Gi, nvidia.com/gpu: 8}
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    pricePerHour: 24
workloads:
  - name: research
    arrivals: {poisson: 2/h}
    runtime: {lognormal: {median: 3h, p95: 12h}}
    retries: 20
    checkpoint: {every: 30m, cost: 30s}
    gang:
      roles: [{name: worker, requests: {cpu: 40, memory: 300Gi, nvidia.com/gpu: 4}}]
  - name: production
    arrivals: {every: 12h}
    runtime: 3h
    priorityClassName: production
    gang:
      roles: [{name: worker, replicas: 4, requests: {cpu: 88, memory: 680Gi, nvidia.com/gpu: 8}}]
overlays:
  - tolerations: [{key: nvidia.com/gpu, operator: Exists}]
objectives:
  - {metric: queued.max, atMost: 2m, workload: production}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: production}
value: 1000

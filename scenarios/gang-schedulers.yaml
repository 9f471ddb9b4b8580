# Which gang scheduler suits one cluster that runs both Spark and training?
#
# The same jobs meet each scheduler as it comes out of the box. The base is Volcano:
#   muster compare scenarios/gang-schedulers.yaml --runs 10
# Why jobs wait under one of them:
#   muster run scenarios/gang-schedulers.yaml --set schedulerOverride=yunikorn
apiVersion: muster/v1
kind: Scenario
name: gang-schedulers
horizon: 1d
drain: 1d
scheduler: volcano
timing: {podStartup: 20s, podShutdown: 10s}
nodePools:
  - {name: cpu, count: 4, allocatable: {cpu: 16, memory: 120Gi}, pricePerHour: 1}
  - name: gpu
    count: 4
    allocatable: {cpu: 94, memory: 720Gi, nvidia.com/gpu: 8}
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    pricePerHour: 24
workloads:
  # At night, more drivers arrive at once than leave room for their executors.
  - name: etl
    start: 2h
    count: 20
    runtime: {lognormal: {median: 8m, p95: 20m}}
    timeout: 4h
    retries: 2
    spark:
      conf: {spark.driver.cores: 4, spark.executor.cores: 4, spark.executor.instances: 3}
      minResources: auto
  - name: finetune
    arrivals: {poisson: 2/h}
    runtime: {lognormal: {median: 1h, p95: 3h}}
    retries: 20
    checkpoint: {every: 30m}
    gang:
      roles: [{name: worker, replicas: 2, requests: {cpu: 8, memory: 60Gi, nvidia.com/gpu: 2}}]
  - name: pretrain
    arrivals: {poisson: 4/d}
    runtime: 2h
    retries: 20
    gang:
      roles: [{name: worker, replicas: 3, requests: {cpu: 80, memory: 600Gi, nvidia.com/gpu: 8}}]
overlays:
  - match: {role: worker}
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
variants:
  - {name: kube, set: {schedulerOverride: kube}}
  - {name: kueue, set: {schedulerOverride: kueue}}
  - {name: yunikorn, set: {schedulerOverride: yunikorn}}
  - {name: coscheduling, set: {schedulerOverride: coscheduling}}
  - {name: kube-gang, set: {schedulerOverride: kube-gang}}
  - {name: fifo, set: {schedulerOverride: fifo}}

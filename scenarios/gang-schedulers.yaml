# Which gang scheduler suits one cluster that runs both Spark and training?
#
# The same jobs meet each scheduler as it comes out of the box. The base is Volcano:
#   muster compare scenarios/gang-schedulers.yaml --runs 10
# Three variants warn that they do not read Spark's minResources, which is one of the differences.
# Why jobs wait under one of them:
#   muster run scenarios/gang-schedulers.yaml --set schedulerOverride=coscheduling
apiVersion: muster/v1
kind: Scenario
name: gang-schedulers
currency: USD
horizon: 1d
scheduler: volcano
timing: {podStartup: 20s, podShutdown: 10s}
nodePools:
  - {name: gpu, count: 12, allocatable: {cpu: 16, memory: 192Gi, nvidia.com/gpu: 4}, pricePerHour: 6}
workloads:
  # At night, enough drivers arrive at once to fill the cluster before any has an executor.
  - name: etl
    count: 50
    runtime: {lognormal: {median: 10m, p95: 20m}}
    timeout: 4h
    spark:
      conf: {spark.driver.cores: 4, spark.executor.cores: 4, spark.executor.instances: 4}
      minResources: auto
  # By day, small gangs keep taking the nodes that a large one waits for.
  - name: finetune
    start: 5h
    arrivals: {poisson: 6/h}
    count: 60
    runtime: {lognormal: {median: 30m, p95: 1h}}
    gang:
      roles: [{name: worker, replicas: 2, requests: {cpu: 4, memory: 32Gi, nvidia.com/gpu: 2}}]
  - name: pretrain
    start: 6h
    arrivals: {every: 4h}
    count: 3
    runtime: 1h
    gang:
      roles: [{name: worker, replicas: 10, requests: {cpu: 12, memory: 128Gi, nvidia.com/gpu: 4}}]
objectives:
  - {workload: etl, metric: turnaround.p95, atMost: 90m}
  - {workload: pretrain, metric: queued.mean, atMost: 45m}
variants:
  - {name: kube, set: {schedulerOverride: kube}}
  - {name: kueue, set: {schedulerOverride: kueue}}
  - {name: yunikorn, set: {schedulerOverride: yunikorn}}
  - {name: coscheduling, set: {schedulerOverride: coscheduling}}
  - {name: kube-gang, set: {schedulerOverride: kube-gang}}
  - {name: fifo, set: {schedulerOverride: fifo}}

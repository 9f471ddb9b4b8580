# Should Flyte keep PyTorch masters and Spark drivers off spot?
#
# A lost driver fails its whole job, while a lost executor costs only some rework. But a PyTorch job
# starts again whichever pod it loses, so sparing the master only leaves it one pod fewer to lose.
#   muster compare scenarios/leaders-off-spot.yaml
#
# How long must spot nodes live before drivers on spot save any money?
#   muster compare scenarios/leaders-off-spot.yaml \
#     --break-even nodePools.spot.spot.lifetime.exponential=1h..24h
apiVersion: muster/v1
kind: Scenario
name: leaders-off-spot
currency: USD
horizon: 7d
autoscaler: cluster-autoscaler
timing: {podStartup: 20s}
flyteConfig:
  plugins:
    k8s:
      interruptible-node-selector: {capacity-type: spot}
      interruptible-tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
  muster:
    keepOffSpot: {spark: [driver], pytorch: []}   # as Flyte has it
nodePools:
  - {name: on-demand, min: 0, max: 30, allocatable: {cpu: 8, memory: 29Gi}, pricePerHour: 0.38}
  - name: spot
    min: 0
    max: 60
    allocatable: {cpu: 8, memory: 29Gi}
    labels: {capacity-type: spot}
    taints: [{key: spot, effect: NoSchedule}]
    pricePerHour: 0.14
    spot: {lifetime: {exponential: 10h}}
workloads:
  - name: etl
    arrivals: {poisson: 1/h}
    runtime: {lognormal: {median: 90m, p95: 3h}}
    flyte:
      type: spark
      interruptible: true
      retries: 5
      task_config:
        spark_conf: {spark.driver.memory: 4g, spark.executor.instances: 6, spark.executor.cores: 4}
  - name: training
    arrivals: {poisson: 12/d}
    runtime: {uniform: {min: 1h, max: 3h}}
    checkpoint: {every: 20m, cost: 30s}
    flyte:
      type: pytorch
      interruptible: true
      retries: 5
      requests: {cpu: 7, mem: 24Gi}
      task_config: {master: {replicas: 1}, worker: {replicas: 3}}
objectives:
  - {metric: turnaround.p95, atMost: 6h, workload: "*"}
variants:
  - {name: drivers-on-spot, set: {flyteConfig.muster.keepOffSpot.spark: []}}
  - {name: masters-off-spot, set: {flyteConfig.muster.keepOffSpot.pytorch: [master]}}

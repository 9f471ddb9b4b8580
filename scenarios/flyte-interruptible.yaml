# Which of a Flyte site's tasks should be interruptible, and what does that save?
#
#   muster compare scenarios/flyte-interruptible.yaml
#
# Today every task runs on demand. Each variant puts some on spot, where Flyte keeps a Spark task's
# driver on demand. Give your own Spark tasks an `eventLog`, because what a lost executor costs
# depends on the job's stages.
apiVersion: muster/v1
kind: Scenario
name: flyte-interruptible
currency: USD
horizon: 14d
autoscaler: cluster-autoscaler
timing: {podStartup: 20s}
flyteConfig:
  plugins:
    k8s:
      interruptible-node-selector: {capacity-type: spot}
      interruptible-tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
  task_resources:
    limits: {cpu: 8, memory: 32Gi}
nodePools:
  - {name: on-demand, min: 0, max: 60, allocatable: {cpu: 8, memory: 29Gi}, pricePerHour: 0.38}
  - name: spot
    min: 0
    max: 60
    allocatable: {cpu: 8, memory: 29Gi}
    labels: {capacity-type: spot}
    taints: [{key: spot, effect: NoSchedule}]
    pricePerHour: 0.14
    spot: {lifetime: {exponential: 24h}}
workloads:
  - name: features   # short tasks, which lose little when they start again
    arrivals: {poisson: 12/h}
    runtime: {lognormal: {median: 15m, p95: 40m}}
    deadline: 2h
    flyte: {interruptible: false, requests: {cpu: 4, mem: 12Gi}}
  - name: etl        # Spark jobs with time to spare
    arrivals: {every: 1h}
    runtime: 45m
    deadline: 2h
    flyte:
      type: spark
      interruptible: false
      retries: 2
      task_config:
        spark_conf: {spark.executor.instances: 8, spark.executor.cores: 4, spark.executor.memory: 10g}
  - name: report     # a long Spark job with half an hour to spare
    arrivals: {every: 6h}
    runtime: 3h
    deadline: 3h30m
    flyte:
      type: spark
      interruptible: false
      retries: 2
      task_config:
        spark_conf: {spark.executor.instances: 12, spark.executor.cores: 4, spark.executor.memory: 10g}
  - name: training   # a gang with no checkpoints, which starts again whichever pod it loses
    arrivals: {every: 8h}
    runtime: 4h
    deadline: 6h
    flyte:
      type: pytorch
      interruptible: false
      retries: 2
      requests: {cpu: 7, mem: 24Gi}
      task_config: {worker: {replicas: 3}}
objectives:
  - {metric: jobs.lateFraction, atMost: 0.05, workload: "*"}
variants:
  - name: features
    set: {workloads.features.flyte.interruptible: true}
  - name: features-etl
    set: {workloads.features.flyte.interruptible: true, workloads.etl.flyte.interruptible: true}
  - name: all-but-training
    set:
      workloads.features.flyte.interruptible: true
      workloads.etl.flyte.interruptible: true
      workloads.report.flyte.interruptible: true
  - name: all-but-report
    set:
      workloads.features.flyte.interruptible: true
      workloads.etl.flyte.interruptible: true
      workloads.training.flyte.interruptible: true

# Do the ETL jobs keep their deadline with executors on spot nodes?
#
# Drivers stay on demand. To see what happens when they may use spot too:
#   muster run scenarios/etl-on-spot.yaml --runs 20 --set 'overlays[0].match=null'
apiVersion: muster/v1
kind: Scenario
name: etl-on-spot
currency: USD
horizon: 7d
warmup: 6h
scheduler: volcano
timing: {podStartup: 10s, podShutdown: 5s}
nodePools:
  - name: on-demand
    count: 2
    allocatable: {cpu: 7910m, memory: 29Gi}
    pricePerHour: 0.384
  - name: spot
    count: 16
    allocatable: {cpu: 15890m, memory: 58Gi}
    labels: {capacity-type: spot}
    taints: [{key: spot, effect: NoSchedule}]
    pricePerHour: 0.29
    provisionDelay: 90s
    spot: {lifetime: {exponential: 8h}, notice: 2m}
workloads:
  - name: etl
    arrivals: {poisson: 8/h}
    runtime: {lognormal: {median: 20m, p95: 1h}}
    deadline: 3h
    retries: 3
    spark:
      type: python
      minResources: auto
      conf:
        spark.driver.memory: 2g
        spark.executor.instances: 8
        spark.executor.cores: 4
        spark.executor.memory: 8g
  - name: nightly-report
    arrivals: {cron: "0 2 * * *"}
    runtime: 90m
    deadline: 4h
    retries: 3
    spark:
      type: java
      minResources: auto
      conf: {spark.executor.instances: 20, spark.executor.cores: 4, spark.executor.memory: 12g}
overlays:
  - match: {role: executor}
    tolerations: [{key: spot, operator: Exists}]
    nodeSelector: {capacity-type: spot}
objectives:
  - {metric: queued.p95, atMost: 20m, workload: etl}
  - {metric: jobs.lateFraction, atMost: 1%}

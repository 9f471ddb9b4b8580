# Why does nothing run after a burst of Spark jobs?
#
# The drivers take every CPU, and no executor can start. A PodGroup that covers the executors makes
# the jobs take turns:
#   muster run scenarios/driver-deadlock.yaml --set workloads.burst.spark.minResources=auto
apiVersion: muster/v1
kind: Scenario
name: driver-deadlock
currency: USD
horizon: 1h
scheduler: volcano
timing: {podStartup: 5s}
nodePools:
  - {name: small, count: 2, allocatable: {cpu: 3920m, memory: 14Gi}, pricePerHour: 0.192}
workloads:
  - name: burst
    count: 6
    runtime: 5m
    spark:
      type: java
      conf: {spark.executor.cores: 2, spark.executor.instances: 1}

# Why would this Spark job get no executors?
#
# The only pool that it tolerates has nodes a little too small for them:
#   muster explain scenarios/why-pending.yaml --job features
apiVersion: muster/v1
kind: Scenario
name: why-pending
currency: USD
horizon: 1h
nodePools:
  - {name: general, count: 6, allocatable: {cpu: 1930m, memory: 7100Mi}, pricePerHour: 0.096}
  - name: highmem
    count: 2
    allocatable: {cpu: 3920m, memory: 29Gi}
    taints: [{key: dedicated, value: highmem, effect: NoSchedule}]
    pricePerHour: 0.252
workloads:
  - name: features
    runtime: 20m
    spark:
      type: python
      conf:
        spark.executor.instances: 4
        spark.executor.memory: 4g
        spark.executor.memoryOverhead: 1200m
        spark.executor.pyspark.memory: 2000m

# The jobs of spark-deadlock, each with a PodGroup that asks for its driver and executor. They run in turn.
apiVersion: muster/v1
kind: Scenario
name: spark-min-resources
scheduler: volcano
nodePools:
  - {name: small, count: 1, allocatable: {cpu: 3200m, memory: 16Gi}}
workloads:
  - name: etl
    arrivals: {at: [0s, 0s]}
    runtime: 10m
    spark:
      conf: {spark.driver.cores: 1, spark.executor.cores: 2, spark.executor.instances: 1}
      minResources: auto

# Two drivers take one core each, and neither two-core executor fits in what is left.
apiVersion: muster/v1
kind: Scenario
name: spark-deadlock
scheduler: kube
nodePools:
  - {name: small, count: 1, allocatable: {cpu: 3200m, memory: 16Gi}}
workloads:
  - name: etl
    arrivals: {at: [0s, 0s]}
    runtime: 10m
    spark:
      conf: {spark.driver.cores: 1, spark.executor.cores: 2, spark.executor.instances: 1}

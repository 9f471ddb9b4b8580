# Which pods does a Tron action really get, and do they suit the nodes?
#
#   muster render scenarios/paasta-reshaping.yaml
#   muster run scenarios/paasta-reshaping.yaml
#
# The action asks for eight executors of 32g. With overhead, only one of those fits on a node. PaaSTA
# reshapes them into nine of 28g, of which two fit. Keep the size that was asked for, and jobs take longer:
#
#   --set workloads.aggregate.tron.force_spark_resource_configs=true
apiVersion: muster/v1
kind: Scenario
horizon: 1d
paastaConfig: {driverPool: stable, gbPerCore: 7, standardGb: 28}
nodePools:
  - {name: stable, count: 1, allocatable: {cpu: 7910m, memory: 29Gi}, labels: {yelp.com/pool: stable}, pricePerHour: 0.38}
  - {name: batch, count: 5, allocatable: {cpu: 15890m, memory: 62Gi}, labels: {yelp.com/pool: batch}, pricePerHour: 0.31}
workloads:
  - name: aggregate
    arrivals: {every: 2h}
    runtime: 50m
    tron:
      executor: spark
      deploy_group: prod
      pool: batch
      command: spark-submit aggregate.py
      spark_args:
        spark.driver.cores: 2
        spark.driver.memory: 4g
        spark.executor.cores: 4
        spark.executor.memory: 32g
        spark.executor.instances: 8

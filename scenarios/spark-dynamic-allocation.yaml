# Does dynamic allocation give executors back in a job's long, narrow tail?
#
#   muster render scenarios/spark-dynamic-allocation.yaml
#   muster run scenarios/spark-dynamic-allocation.yaml
#
# Not by default: tracked shuffle data holds all 24 executors to the end, and other jobs wait for them.
# Let the data expire, and compare the waits:
#
#   --set 'workloads.report.spark.conf["spark.dynamicAllocation.shuffleTracking.timeout"]=2min'
apiVersion: muster/v1
kind: Scenario
horizon: 1d
timing: {podStartup: 10s}
nodePools:
  - {name: drivers, count: 2, allocatable: {cpu: 7910m, memory: 29Gi}, labels: {role: driver}, pricePerHour: 0.38,
     taints: [{key: drivers, effect: NoSchedule}]}
  - {name: executors, count: 8, allocatable: {cpu: 15890m, memory: 58Gi}, pricePerHour: 0.77}
workloads:
  - name: report
    arrivals: {poisson: 1.5/h}
    runtime: {lognormal: {median: 30m, p95: 1h}}
    spark:
      submit: |
        spark-submit --deploy-mode cluster --driver-memory 2g \
          --executor-cores 4 --executor-memory 10g \
          --conf spark.kubernetes.driver.node.selector.role=driver \
          report.py
      conf:
        spark.dynamicAllocation.enabled: true
        spark.dynamicAllocation.maxExecutors: 24
      stages:
        - {weight: 1, executors: 100}
        - {weight: 3, executors: 2}
overlays:
  - {match: {role: driver}, tolerations: [{key: drivers, operator: Exists}]}

# The PodGroup asks for 4 CPUs and the cluster has 3. No pod is bound, although the driver and executor would
# fit. These keys were proposed and never released, and a warning says so.
apiVersion: muster/v1
kind: Scenario
name: podgroup-minimum-unmet
nodePools:
  - {name: minikube, count: 1, allocatable: {cpu: 3, memory: 16Gi}}
workloads:
  - name: pi
    runtime: 1m
    spark:
      conf:
        spark.kubernetes.driver.scheduler.name: volcano
        spark.kubernetes.enablePodGroup: true
        spark.kubernetes.podgroup.min.cpu: 4
        spark.kubernetes.podgroup.min.memory: 8G
        spark.executor.instances: 1

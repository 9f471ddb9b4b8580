# One node. The urgent job preempts the first at 10m, and runs until 30m. The first starts again and
# ends at 1h30m. Its name would end a script, if it were not kept as text.
apiVersion: muster/v1
kind: Scenario
name: <img src=x onerror=alert(1)>
scheduler: kube
nodePools:
  - {name: one, count: 1, allocatable: {cpu: 4, memory: 16Gi}, pricePerHour: 2}
workloads:
  - name: </script><!--
    runtime: 1h
    retries: 1
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 4, memory: 4Gi}}]}
  - name: urgent
    arrivals: {at: [10m]}
    runtime: 20m
    priorityClassName: high
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 4, memory: 4Gi}}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100

# Only the job that tolerates the taint may use the two cheap nodes. The other needs two nodes and has one, so
# it never starts. The bill is 24 h x (2 + 2 x 0.5).
apiVersion: muster/v1
kind: Scenario
name: taints-and-bill
horizon: 24h
drain: 0s
scheduler: volcano
nodePools:
  - {name: base, count: 1, allocatable: {cpu: 8, memory: 32Gi}, pricePerHour: 2}
  - {name: cheap, count: 2, allocatable: {cpu: 8, memory: 32Gi}, pricePerHour: 0.5, taints: [{key: spot, effect: NoSchedule}]}
workloads:
  - name: tolerant
    runtime: 1h
    gang: {roles: [{name: worker, replicas: 3, requests: {cpu: 8}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: plain
    arrivals: {at: [2h]}
    runtime: 1h
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 8}}]}

# A gang on 4 spot nodes loses one at the rate L = 0.2 an hour and starts again from zero. Its t = 5 h of work
# takes (exp(L t) - 1) / L on average: 30929 s in all.
apiVersion: muster/v1
kind: Scenario
name: spot-restart
scheduler: volcano
nodePools:
  - name: spot
    count: 4
    allocatable: {cpu: 8, memory: 32Gi}
    provisionDelay: 0s
    spot: {lifetime: {exponential: 20h}, notice: 0s}
workloads:
  - name: train
    runtime: 5h
    retries: 1000
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 8, memory: 16Gi}}]}

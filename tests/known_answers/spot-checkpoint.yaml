# A gang on 4 spot nodes loses one at the rate L = 0.5 an hour and resumes from its last checkpoint. Each of
# its 20 stretches of t = 1 h takes (exp(L t) - 1) / L on average: 93416 s in all.
apiVersion: muster/v1
kind: Scenario
name: spot-checkpoint
scheduler: volcano
nodePools:
  - name: spot
    count: 4
    allocatable: {cpu: 8, memory: 32Gi}
    provisionDelay: 0s
    spot: {lifetime: {exponential: 8h}, notice: 0s}
workloads:
  - name: train
    runtime: 20h
    retries: 1000
    checkpoint: {every: 1h, cost: 0s}
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 8, memory: 16Gi}}]}

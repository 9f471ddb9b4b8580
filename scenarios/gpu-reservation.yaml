# How many GPU nodes of each size should we reserve for next year, with 30% more jobs?
#
#   muster plan scenarios/gpu-reservation.yaml --out plan
#   muster run plan/plan.yaml --runs 20
apiVersion: muster/v1
kind: Scenario
name: gpu-reservation
currency: USD
horizon: 30d
warmup: 1d
growth: 1.3
scheduler: volcano
timing: {podStartup: 45s}
nodePools:
  - {name: eight, count: 24, allocatable: {cpu: 94, memory: 1100Gi, nvidia.com/gpu: 8}, pricePerHour: 19.2}
  - {name: single, count: 16, allocatable: {cpu: 11, memory: 80Gi, nvidia.com/gpu: 1}, pricePerHour: 2.1}
workloads:
  - name: experiments
    arrivals: {poisson: 5/h}
    runtime: {lognormal: {median: 1h, p95: 6h}}
    gang: {roles: [{name: worker, requests: {cpu: 8, memory: 64Gi, nvidia.com/gpu: 1}}]}
  - name: fine-tuning
    arrivals: {poisson: 16/d}
    runtime: {lognormal: {median: 3h, p95: 8h}}
    gang: {roles: [{name: worker, requests: {cpu: 88, memory: 900Gi, nvidia.com/gpu: 8}}]}
  - name: pre-training
    arrivals: {poisson: 1/d}
    runtime: {uniform: {min: 8h, max: 20h}}
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 88, memory: 900Gi, nvidia.com/gpu: 8}}]}
objectives:
  - {metric: queued.p95, atMost: 15m, workload: experiments}
  - {metric: queued.p95, atMost: 2h, workload: fine-tuning}
  - {metric: queued.mean, atMost: 2h, gangSize: 4+}
plan:
  vary:
    nodePools.eight.count: {from: 0, to: 40}
    nodePools.single.count: {from: 0, to: 60}

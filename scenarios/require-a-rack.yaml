# What does requiring a rack cost us in waiting?
#
# Training prefers one rack today, and takes a quarter longer whenever it gets several. If it
# requires one it never runs slowly, but it waits while the free nodes are in different racks:
#   muster compare scenarios/require-a-rack.yaml --runs 20
apiVersion: muster/v1
kind: Scenario
name: require-a-rack
currency: USD
horizon: 14d
scheduler: kueue
nodePools:
  - name: h100
    count: 64
    allocatable: {cpu: 188, memory: 1900Gi, nvidia.com/gpu: 8}
    labels: {fabric: infiniband}
    topology: [{label: example.com/block, nodes: 32}, {label: example.com/rack, nodes: 8}]
    pricePerHour: 24
workloads:
  - name: training
    arrivals: {poisson: 0.6/h}
    runtime: {lognormal: {median: 6h, p95: 18h}}
    spanSlowdown: {example.com/rack: 25%}
    gang:
      roles: [{name: worker, replicas: 6, requests: {nvidia.com/gpu: 8}}]
  - name: fine-tuning
    arrivals: {poisson: 6/h}
    runtime: {lognormal: {median: 2h, p95: 10h}}
    gang:
      roles: [{name: worker, requests: {nvidia.com/gpu: 8}}]
overlays:
  - name: rack
    match: {workload: training}
    annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}
objectives:
  - {metric: wait.mean, atMost: 1h, workload: training}
  - {metric: turnaround.mean, atMost: 12h, workload: training}
  - {metric: wait.mean, atMost: 1h, workload: fine-tuning}
variants:
  - name: required
    set: {overlays.rack.annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: fabric}
spec:
  levels: [{nodeLabel: example.com/block}, {nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: h100}
spec: {nodeLabels: {fabric: infiniband}, topologyName: fabric}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: gpus}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors: [{name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 512}]}]

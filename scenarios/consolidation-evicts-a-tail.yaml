# What does Karpenter's consolidation do to the last pods of a batch?
#
# Once the short shards are done, the long ones run alone on a node that is far too large. Karpenter
# moves them to a cheaper one, and they start again from nothing. To see what do-not-disrupt costs:
#   muster compare scenarios/consolidation-evicts-a-tail.yaml
apiVersion: muster/v1
kind: Scenario
name: consolidation-evicts-a-tail
currency: USD
horizon: 7d
timing: {podStartup: 10s, podShutdown: 5s}
karpenter: {provisionDelay: 1m}
workloads:
  - name: shards
    arrivals: {every: 12h}
    runtime: {lognormal: {median: 20m, p95: 80m}}
    retries: 10
    deadline: 4h
    batch: {completions: 24, requests: {cpu: 3500m, memory: 12Gi}}
variants:
  - name: do-not-disrupt
    set: {workloads.shards.annotations: {karpenter.sh/do-not-disrupt: "true"}}
  - name: when-empty
    set: {objects.NodePool.batch.spec.disruption.consolidationPolicy: WhenEmpty}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch}
spec:
  template:
    spec:
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m6i]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"]}
  limits: {cpu: 256}
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 1m}

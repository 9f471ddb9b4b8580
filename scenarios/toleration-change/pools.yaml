# Is this change to a job's tolerations safe to merge?
#
# new.yaml lets the executors onto spot nodes, and by mistake the driver too. This exits with 1:
#   muster check scenarios/toleration-change/pools.yaml scenarios/toleration-change/new.yaml \
#     --base scenarios/toleration-change/old.yaml --fail-on warning
# A dump of your nodes can stand in for this file.
apiVersion: muster/v1
kind: Scenario
nodePools:
  - {name: base, count: 2, instanceType: m6i.2xlarge}
  - name: spot
    count: 8
    instanceType: m6i.4xlarge
    taints: [{key: spot, effect: NoSchedule}]
    spot: {lifetime: {exponential: 8h}}

# On one CPU these jobs wait 0s, 100s and 200s. The trace has them wait 0s, 50s and 250s.
apiVersion: muster/v1
kind: Scenario
name: replay
scheduler: fifo
nodePools:
  - {name: one, count: 1, allocatable: {cpu: 1}, pricePerHour: 1}
workloads:
  - {name: log, trace: {file: replay.swf, format: swf}}

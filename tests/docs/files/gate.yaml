apiVersion: muster/v1
kind: Scenario
severities: {pool-lost: warning}

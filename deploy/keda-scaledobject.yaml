# Scales the Deployment "shop" on saturation. Put in your own names, and your Prometheus's address.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: shop
spec:
  scaleTargetRef: {name: shop}
  # Without a replica there is no saturation, so nothing would scale it up again.
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    - type: prometheus
      # The mean stays right when one node's exporter is down, where a sum would fall.
      metricType: Value
      metadata:
        serverAddress: http://prometheus:9090
        query: avg(process:saturation:ratio_rate2m{service_name="shop"})
        threshold: "0.7"
        # No data is then an error, during which Kubernetes removes no replica.
        ignoreNullValues: "false"
    # A pod without a CPU limit is saturated only when its whole node is. This holds it to its CPU request.
    - type: cpu
      metricType: Utilization
      metadata: {value: "100"}

# One exporter on each node. Build the image with Containerfile, push it, and put its name below.
# hostPID needs a namespace whose Pod Security level is "privileged".
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: pdstat
  labels: {app.kubernetes.io/name: pdstat}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: pdstat}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pdstat}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9779"}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      containers:
        - name: pdstat
          image: pdstat:0.2.0
          args: [serve, --listen, ":9779"]
          ports: [{name: metrics, containerPort: 9779}]
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 256Mi}
          securityContext:
            # Kubernetes gives added capabilities to root only.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [SYS_PTRACE, DAC_READ_SEARCH]
            seccompProfile: {type: RuntimeDefault}
            # The runtimes' default profile forbids reading the /proc entries of processes outside it.
            appArmorProfile: {type: Unconfined}

# Two verifiers on your Redis, and two leaderboards on your PostgreSQL. docs/deploying.md has the steps.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: verifier
spec:
  replicas: 2
  selector:
    matchLabels:
      app: verifier
  template:
    metadata:
      labels:
        app: verifier
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # The Services below would otherwise overwrite VERIFIER_PORT and LEADERBOARD_PORT.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: verifier
          image: replay-verifier:0.2.0
          env:
            - { name: VERIFIER_REDIS, value: "redis://redis.example:6379" }
            - { name: VERIFIER_SEAL_WITHIN, value: "10" }
            - { name: VERIFIER_KEYS_FILE, value: /secrets/verifier/keys }
            - { name: VERIFIER_TOKEN_FILE, value: /secrets/verifier/token }
            - { name: VERIFIER_REDIS_PASSWORD_FILE, value: /secrets/stores/redis }
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /readyz, port: 8080 }
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 60
          # Not /readyz: all replicas share one ledger, and tickets and seals go on while it is away.
          livenessProbe: &verifier-is-up
            httpGet: { path: /healthz, port: 8080 }
            timeoutSeconds: 3
          readinessProbe: *verifier-is-up
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { cpu: "1", memory: 2Gi } # 256Mi will do with no game folders
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: secrets, mountPath: /secrets/verifier, readOnly: true }
            - { name: password, mountPath: /secrets/stores, readOnly: true }
      volumes:
        - name: data
          emptyDir: {}
        - name: secrets
          secret:
            secretName: verifier
            defaultMode: 0440
        - name: password
          secret:
            secretName: stores
            defaultMode: 0440
            items:
              - { key: redis, path: redis }
---
apiVersion: v1
kind: Service
metadata:
  name: verifier
spec:
  selector:
    app: verifier
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: leaderboard
spec:
  replicas: 2
  # A release that changes a table starts only once all of the last release have stopped.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: leaderboard
  template:
    metadata:
      labels:
        app: leaderboard
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9101"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 60 # a stopping process hands its duels over first
      containers:
        - name: leaderboard
          image: replay-verifier:0.2.0
          command: [leaderboard, serve]
          env:
            # A database of its own, which this user owns.
            - { name: LEADERBOARD_DATABASE, value: "postgresql://leaderboard@postgres.example:5432/leaderboard" }
            # Your ingress's network. While this is empty, all players behind it share one rate limit.
            - { name: LEADERBOARD_TRUSTED_PROXIES, value: "" }
            # Where players reach the site. While this is empty, they sign for a random name.
            - { name: LEADERBOARD_PUBLIC_URL, value: "" }
            - { name: LEADERBOARD_VERIFIER, value: "http://verifier:8080" }
            - { name: LEADERBOARD_METRICS_HOST, value: 0.0.0.0 }
            - { name: LEADERBOARD_METRICS_PORT, value: "9101" }
            - { name: LEADERBOARD_DATABASE_PASSWORD_FILE, value: /secrets/stores/postgres }
            - { name: VERIFIER_TOKEN_FILE, value: /secrets/verifier/token }
          ports:
            - { name: http, containerPort: 8000 }
            - { name: metrics, containerPort: 9101 }
          startupProbe:
            httpGet: { path: /healthz, port: 8000 }
            periodSeconds: 1
            failureThreshold: 1800 # the first start of a release migrates the tables before it listens
          livenessProbe:
            httpGet: { path: /healthz, port: 8000 }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: 8000 }
            timeoutSeconds: 3
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { cpu: "1", memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: token, mountPath: /secrets/verifier, readOnly: true }
            - { name: password, mountPath: /secrets/stores, readOnly: true }
      volumes:
        - name: data
          emptyDir: {}
        - name: token # and not the keys: whoever has those can forge tickets
          secret:
            secretName: verifier
            defaultMode: 0440
            items:
              - { key: token, path: token }
        - name: password
          secret:
            secretName: stores
            defaultMode: 0440
            items:
              - { key: postgres, path: postgres }
---
apiVersion: v1
kind: Service
metadata:
  name: leaderboard
spec:
  selector:
    app: leaderboard
  ports:
    - { name: http, port: 80, targetPort: http }

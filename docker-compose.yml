# Neo4j with APOC Extended, and a worker for scheduled jobs. See docs/operations.md.
# Put NEO4J_PASSWORD=... (8 characters or more, no "/") in a file named .env, then: docker compose up -d
# The profile "cluster" adds a dask scheduler and workers. See docs/cluster.md.
name: lpgraph

x-dask: &dask
  profiles: [cluster]
  build: .
  restart: unless-stopped
  init: true
  networks: [cluster]
  # dask serves HTTP even with no dashboard, so the commands keep that on each container's loopback.
  entrypoint: [dask]

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
      NEO4J_PLUGINS: '["apoc-extended"]'
      NEO4J_dbms_security_procedures_allowlist: apoc.custom.*,custom.*
      NEO4J_dbms_security_procedures_unrestricted: apoc.custom.*
      NEO4J_apoc_custom_procedures_refresh: "1000"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
    healthcheck:
      # Over HTTP, which needs no password on a command line.
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 3m

  worker:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 1m
    command: worker ${WORKER_OPTIONS:-}
    networks: [default, cluster]
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
    healthcheck:
      # Unhealthy while the server is out of reach, or a job has failed or is overdue.
      test: [CMD, lpgraph, jobs, --check]
      interval: 1m
      timeout: 30s
      retries: 3

  dask-scheduler:
    <<: *dask
    command: scheduler --port 8786 --no-dashboard --dashboard-address 127.0.0.1:0

  dask-worker:
    <<: *dask
    command: worker tcp://dask-scheduler:8786 --no-dashboard --dashboard-address 127.0.0.1:0 --memory-limit 0
    depends_on: [dask-scheduler]
    deploy:
      replicas: 2

networks:
  # dask runs whatever it is sent, so this network has no route out, and the host has no address on it.
  cluster:
    internal: true
    driver_opts:
      com.docker.network.bridge.inhibit_ipv4: "true"

volumes:
  data:

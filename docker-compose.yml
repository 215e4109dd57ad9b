# Neo4j with APOC Extended, and a worker for scheduled jobs. See docs/operations.md.
# Put NEO4J_PASSWORD=... (8 characters or more, no "/") in a file named .env, then: docker compose up -d
name: lpgraph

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

volumes:
  data:

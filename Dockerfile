# The worker, which runs scheduled jobs, and dask for a cluster. See docs/operations.md and docs/cluster.md.
FROM python:3.15-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/lpgraph && /opt/lpgraph/bin/pip install --no-cache-dir ".[cluster,learn]"

FROM python:3.15-slim
RUN useradd --create-home --uid 10001 lpgraph
COPY --from=build /opt/lpgraph /opt/lpgraph
ENV PATH=/opt/lpgraph/bin:$PATH NUMBA_CACHE_DIR=/home/lpgraph/.cache/numba
USER 10001
WORKDIR /home/lpgraph
ENTRYPOINT ["lpgraph"]
CMD ["worker"]

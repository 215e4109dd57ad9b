"""Link prediction for networks that live in Neo4j."""

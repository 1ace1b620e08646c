# A Neo4j for `cr`, on this machine's loopback only:
#
#   export NEO4J_PASSWORD=choose-eight-or-more-characters
#   docker compose --file examples/neo4j/compose.yaml up --detach --wait
#   cr analyze code . --db bolt://localhost:7687
services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474 # Neo4j Browser
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      retries: 24

volumes:
  graph:

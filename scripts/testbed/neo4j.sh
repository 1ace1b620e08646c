#!/usr/bin/env bash
# Starts an empty Neo4j. It is fetched and started while the tests compile, and they wait for it.
# The tests wipe the database at CR_TEST_NEO4J.

scripts/neo4j-server --check
export CR_TEST_NEO4J_HOME=$PWD/target/tools/neo4j-test CR_TEST_NEO4J_PASSWORD=only-for-tests
rm -rf "$CR_TEST_NEO4J_HOME"
mkdir -p "$CR_TEST_NEO4J_HOME"
neo4j_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export CR_TEST_NEO4J=127.0.0.1:$neo4j_port
# A short run is over before the optimising compiler pays for itself.
NEO4J_PASSWORD=$CR_TEST_NEO4J_PASSWORD JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1 \
  scripts/neo4j-server "$CR_TEST_NEO4J_HOME" "$neo4j_port" >"$CR_TEST_NEO4J_HOME/output.log" 2>&1 &
servers+=("$!")

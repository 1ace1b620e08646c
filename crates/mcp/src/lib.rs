//! Serves the graph to agents over the Model Context Protocol.

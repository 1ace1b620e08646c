//! Shows the graph in a browser.

"""The live page: one HTML file in which the network runs, with no server."""

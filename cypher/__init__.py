"""All Cypher, and the store that runs it."""

// A shortest path from one node to each node near it, for drawing.
// $corpus: the corpus
// $document: the document
// $id: the node's id
// $layer = null: only layers of this name
// $steps = 2: the most links of a path, up to 10
MATCH (document:Argatlas {corpus: $corpus, name: $document})-[:HAS]->(layer)
WHERE $layer IS NULL OR layer.name = $layer
MATCH (layer)-[:HAS]->(node {id: $id})
WITH node
MATCH path = SHORTEST 1 (node)-[:LINK|REPLIES_TO|PART_OF|PARENT|SECONDARY]-{0,10}(other)
WHERE length(path) <= $steps
RETURN other.id AS id, length(path) AS steps, path
ORDER BY steps, id;

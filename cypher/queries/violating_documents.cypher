// The documents that break a pattern by their latest check, the worst first.
// $corpus: the corpus
// $pattern = null: only this pattern
MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
MATCH (document)-[:LATEST]->(result {task: 'patterns'})
WHERE result.findings > 0 AND ($pattern IS NULL OR result.variant = $pattern)
RETURN document.name AS document, result.layer AS layer, result.variant AS pattern,
       result.findings AS violations
ORDER BY violations DESC, document, layer, pattern;

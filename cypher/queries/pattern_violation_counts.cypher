// How often each pair of labels leaves a pattern, from each document's latest check.
// $corpus: the corpus
// $pattern = null: only this pattern
MATCH (:Argatlas:Corpus {name: $corpus})-[:HAS]->(document:Document)
      -[:LATEST]->(result:Result {task: 'patterns'})-[:HAS]->(violation:Violation)
WHERE $pattern IS NULL OR result.variant = toString($pattern)
RETURN result.variant AS pattern, violation.from_label AS from_label,
       violation.to_label AS to_label, count(*) AS violations,
       count(DISTINCT document) AS documents
ORDER BY pattern, violations DESC, from_label, to_label;

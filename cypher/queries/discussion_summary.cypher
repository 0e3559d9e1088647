// Each discussion's posts by label, and its pros less its cons.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: fill in missing labels from the latest predictions
CALL () {  // One document by the index, or else all of the corpus.
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer {kind: 'discussion'}) WHERE $layer IS NULL OR layer.name = $layer
MATCH (layer)-[:HAS]->(post)
WITH document, layer, coalesce(
  head([(post)<-[:FROM]-(d) WHERE d.verdict IN ['accept', 'relabel'] | d.label]),
  post.label,
  head([(post)<-[:FROM]-(p {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
        WHERE $predicted AND NOT EXISTS { (post)<-[:FROM]-({verdict: 'reject', label: p.label}) }
        | p.label])) AS label
WITH document.name AS document, layer.name AS layer, layer.title AS title, count(*) AS posts,
     count(CASE label WHEN 'Issue' THEN 1 END) AS issues, count(CASE label WHEN 'Idea' THEN 1 END) AS ideas,
     count(CASE label WHEN 'Pro' THEN 1 END) AS pros, count(CASE label WHEN 'Con' THEN 1 END) AS cons,
     count(*) - count(label) AS unlabelled
RETURN document, layer, title, posts, issues, ideas, pros, cons, pros - cons AS balance, unlabelled
ORDER BY document, layer;

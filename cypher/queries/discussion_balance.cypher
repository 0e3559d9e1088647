// Each idea's direct pros and cons, and their difference, the most argued first.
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
// A person's label goes before the file's, and the file's before the model's.
WITH document, layer, post,
     head([(post)<-[:FROM]-(d) WHERE d.verdict IN ['accept', 'relabel'] | d.label]) AS decided,
     coalesce(post.label, head([
       (post)<-[:FROM]-(p {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
       WHERE $predicted AND NOT EXISTS { (post)<-[:FROM]-({verdict: 'reject', label: p.label}) }
       | p.label])) AS own
UNWIND [{node: post, label: coalesce(decided, own)}] + [(post)-[link:REPLIES_TO]->(parent)
       | {node: parent, reply: coalesce(decided, replace(link.stance, 'Thesis', 'Idea'), own, '')}] AS row
WITH document, layer, row.node AS node, max(row.label) AS label, collect(row.reply) AS replies
WHERE label = 'Idea'
WITH document, layer, node, size([reply IN replies WHERE reply = 'Pro']) AS pros,
     size([reply IN replies WHERE reply = 'Con']) AS cons
RETURN node.text AS text, pros, cons, pros - cons AS balance,
       document.name AS document, layer.name AS layer, node.id AS id
ORDER BY pros + cons DESC, document, layer, node.order;

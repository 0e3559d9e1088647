// The claims that the most other claims support.
// It reads dialogues, discussions, arg and brat. What several nodesets share counts once.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
// $limit = 50: the most rows
CALL () {  // One document by the index, or else all of the corpus.
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer) WHERE $layer IS NULL OR layer.name = $layer
CALL (document, layer) {
  WITH layer WHERE layer.kind = 'iat' AND NOT $predicted
  MATCH (layer)-[:HAS]->(relation) WHERE relation:Inference OR relation:Conflict
  WITH relation
  MATCH (relation)-[:LINK]->(target:Proposition)
  RETURN relation.type AS label, target,
         [(source:Proposition)-[:LINK]->(relation) | source] AS sources
  UNION ALL
  // Predictions and decisions, without those that a decision overrules.
  WITH document, layer WHERE layer.kind = 'iat' AND $predicted
  MATCH (document)-[:LATEST|DECIDED]->(owner {layer: layer.name})
  WHERE owner.task = 'dialogue' OR owner.kind = 'relation'
  WITH owner
  MATCH (owner)-[:HAS*0..1]->(relation {kind: 'relation'})-[:TO]->(target)
  WITH relation, target,
       COLLECT { MATCH (relation)-[:FROM]->(source) RETURN source ORDER BY source.id } AS sources
  WHERE NOT EXISTS {
    (target)<-[:TO]-(d {kind: 'relation', sources: [source IN sources | source.id]})
    WHERE CASE d.verdict WHEN 'reject' THEN d.label = relation.label ELSE d <> relation END }
  RETURN relation.label AS label, target, sources
  UNION ALL
  // A unit that is added to a relation is a further premise of it.
  WITH layer WHERE layer.kind IN ['arg', 'brat']
  MATCH (layer)-[:HAS]->(relation:Relation)-[:LINK]->(target:!Relation)
  RETURN CASE WHEN toLower(relation.label) IN ['sup', 'exa', 'support', 'supports'] THEN 'RA'
              WHEN toLower(relation.label) IN ['reb', 'attack', 'attacks'] THEN 'CA' END AS label,
         target,
         COLLECT { MATCH (relation) (()<-[:LINK]-({label: 'add'}))* ()<-[:LINK]-(source:!Relation)
                   RETURN source } AS sources
  UNION ALL
  WITH layer WHERE layer.kind = 'discussion'
  MATCH (layer)-[:HAS]->(post)-[link:REPLIES_TO]->(target)
  WITH post, target, coalesce(
    head([(post)<-[:FROM]-(d) WHERE d.verdict IN ['accept', 'relabel'] | d.label]),
    link.stance, post.label,
    head([(post)<-[:FROM]-(p {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
          WHERE $predicted AND NOT EXISTS { (post)<-[:FROM]-({verdict: 'reject', label: p.label}) }
          | p.label])) AS label
  RETURN CASE label WHEN 'Pro' THEN 'RA' WHEN 'Con' THEN 'CA' END AS label, target, [post] AS sources
}
WITH document, layer, label, target, sources WHERE label IN ['RA', 'CA']
UNWIND sources AS source
WITH CASE WHEN layer.kind = 'iat' AND target.derived IS NULL THEN '' ELSE document.name END AS own,
     layer.name AS layer, target.id AS id, target.text AS words, collect(target)[0] AS claim,
     count(DISTINCT CASE label WHEN 'RA' THEN [source.id, source.text] END) AS supports,
     count(DISTINCT CASE label WHEN 'CA' THEN [source.id, source.text] END) AS attacks,
     min(document.name) AS document, count(DISTINCT document) AS documents
WHERE supports > 0
WITH * ORDER BY supports DESC, attacks, document, layer, id LIMIT $limit
RETURN claim.text + trim(reduce(all = '', part IN COLLECT {
         MATCH (claim)<-[:PART_OF*]-(edu:Segment) RETURN edu ORDER BY edu.position } | all + ' ' + trim(part.text))) AS text,
       supports, attacks, document, layer, id, documents;

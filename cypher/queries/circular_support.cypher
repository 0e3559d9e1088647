// Claims that support themselves by way of others: the shortest circle through each, listed once.
// Each claim of `texts` supports the next, and the last supports the first.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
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
WITH document, layer, target, sources WHERE label = 'RA'
UNWIND sources AS source
WITH document, layer, collect(DISTINCT [source, target]) AS steps,
     collect(DISTINCT source) AS premises, collect(DISTINCT target) AS conclusions
// The supports have several shapes in the graph, so the search is breadth first over this list.
WITH document, layer, [step IN steps WHERE step[0] IN conclusions AND step[1] IN premises] AS steps
UNWIND [step IN steps | step[0]] AS start
WITH DISTINCT document, layer, steps, start
WITH document, layer, reduce(search = {paths: [[start]], seen: []}, round IN steps |
  CASE WHEN search.paths = [] OR start IN search.seen THEN search
  ELSE reduce(next = {paths: [], seen: search.seen}, path IN search.paths |
    reduce(grown = next, step IN [step IN steps WHERE step[0] = path[-1]] |
      CASE WHEN step[1] IN grown.seen THEN grown
      ELSE {paths: grown.paths + [path + step[1]], seen: grown.seen + step[1]} END)) END) AS search
UNWIND [path IN search.paths WHERE path[-1] = path[0] | path[1..]] AS circle
WITH document, layer, circle, reduce(least = 0, i IN range(0, size(circle) - 1)
     | CASE WHEN circle[i].id < circle[least].id THEN i ELSE least END) AS least
WITH document, layer, circle[least..] + circle[..least] AS circle
WITH CASE WHEN layer.kind = 'iat' AND circle[0].derived IS NULL THEN '' ELSE document.name END AS own,
     layer.name AS layer, [node IN circle | node.id] AS ids,
     [node IN circle | node.text + trim(reduce(all = '', part IN COLLECT {
       MATCH (node)<-[:PART_OF*]-(edu:Segment) RETURN edu ORDER BY edu.position } | all + ' ' + trim(part.text)))] AS texts,
     min(document.name) AS document
RETURN size(ids) AS length, texts, document, layer, ids[0] AS id, ids
ORDER BY length, document, layer, ids;

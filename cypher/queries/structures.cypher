// Structures of support, the largest first. One that several nodesets share is listed once.
// Serial: a claim that is supported and itself supports. Linked: several premises of one inference.
// Convergent: several inferences to one claim. Divergent: one claim that supports several.
// $corpus: the corpus
// $structure = null: only serial, linked, convergent or divergent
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
WITH document, layer, target, sources WHERE label = 'RA' AND size(sources) > 0
WITH DISTINCT document, layer, target,
     COLLECT { UNWIND sources AS source RETURN DISTINCT source ORDER BY source.id } AS premises
UNWIND [target] + premises AS claim
WITH document, layer, claim, collect(DISTINCT CASE WHEN claim = target THEN premises END) AS arguments,
     collect(DISTINCT CASE WHEN claim <> target THEN target END) AS conclusions
WITH document, layer, claim, arguments, conclusions,
     reduce(all = [], premises IN arguments | all + [p IN premises WHERE NOT p IN all]) AS premises
UNWIND [linked IN arguments WHERE size(linked) > 1 | ['linked', linked, []]]
     + CASE WHEN size(arguments) > 1 THEN [['convergent', premises, []]] ELSE [] END
     + CASE WHEN size(conclusions) > 1 THEN [['divergent', [], conclusions]] ELSE [] END
     + CASE WHEN size(arguments) > 0 AND size(conclusions) > 0
            THEN [['serial', premises, conclusions]] ELSE [] END AS found
WITH * WHERE $structure IS NULL OR found[0] = toLower($structure)
WITH found[0] AS structure, size(found[1] + found[2]) AS size,
     {document: document.name, layer: layer.name, ends: [[claim], found[1], found[2]]} AS place,
     [CASE WHEN layer.kind = 'iat' AND claim.derived IS NULL THEN '' ELSE document.name END,
      layer.name, claim.id, claim.text, CASE found[0] WHEN 'linked' THEN [p IN found[1] | p.id] END] AS identity
ORDER BY size DESC, place.document
WITH structure, identity, max(size) AS size, collect(place)[0] AS place
ORDER BY size DESC, place.document, identity, structure LIMIT $limit
WITH structure, place, identity[2] AS id,
     [nodes IN place.ends | COLLECT { UNWIND nodes AS node RETURN node ORDER BY node.order }] AS ends
WITH structure, place, id, ends,
     [nodes IN ends | [node IN nodes | node.text + trim(reduce(all = '', part IN COLLECT {
       MATCH (node)<-[:PART_OF*]-(edu:Segment) RETURN edu ORDER BY edu.position } | all + ' ' + trim(part.text)))]] AS texts
RETURN structure, texts[0][0] AS text, texts[1] AS premises, texts[2] AS conclusions,
       place.document AS document, place.layer AS layer, id,
       [node IN ends[1] | node.id] AS premise_ids, [node IN ends[2] | node.id] AS conclusion_ids;

// The claims that the most other claims support.
// It reads dialogues, discussions, arg and brat. What several nodesets share counts once.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
// $limit = 50: the most rows
// >>> claim_counts (a copy: edit cypher/fragments)
CALL () {
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer) WHERE $layer IS NULL OR layer.name = $layer
WITH document, layer, coalesce($predicted, EXISTS {
  (layer)<-[:OF]-(result)<-[:LATEST]-() WHERE result.task IN ['classify', 'dialogue'] }) AS predicted
WITH *, ['RA', 'CA'] AS wanted
CALL (document, layer, predicted, wanted) {
  CALL (document, layer, predicted, wanted) {
    WITH layer WHERE layer.kind = 'iat' AND NOT predicted
    MATCH (layer)-[:HAS]->(relation)
    WHERE CASE wanted WHEN ['RA'] THEN relation:Inference WHEN ['RA', 'CA'] THEN relation:Inference|Conflict
          ELSE relation:Inference|Conflict|Rephrase|Preference END
    WITH relation, relation.type AS label WHERE coalesce(label IN wanted, true)
    MATCH (relation)-[:LINK]->(target:Proposition)
    RETURN relation, label, target, 'file' AS origin,
           [(source:Proposition)-[:LINK]->(relation) | source] AS sources
    UNION ALL
    WITH document, layer WHERE layer.kind = 'iat' AND (predicted OR layer.decided IS NOT NULL)
    MATCH (document)-[:LATEST|DECIDED]->(owner {layer: layer.name})
    WHERE (predicted AND owner.task = 'dialogue') OR (owner.kind = 'relation' AND owner.verdict <> 'reject')
    WITH owner
    MATCH (owner)-[:HAS*0..1]->(relation {kind: 'relation'})-[:TO]->(target)
    WHERE coalesce(relation.label IN wanted, true)
    RETURN relation, relation.label AS label, target,
           CASE WHEN relation = owner THEN 'person' ELSE 'model' END AS origin,
           [(relation)-[:FROM]->(source) | source] AS sources
  }
  WITH *, sources[0] AS premise
  WITH *, CASE WHEN layer.decided IS NOT NULL THEN head([
    (premise)<-[:FROM]-(d:Decision {kind: 'relation'})
    WHERE d.targets = [target.id] AND all(source IN sources WHERE source.id IN d.sources)
      AND all(id IN d.sources WHERE id IN [source IN sources | source.id]) | d]) END AS decision
  WITH * WHERE sources <> [] AND (decision IS NULL OR decision = relation
                                  OR (decision.verdict = 'reject' AND decision.label <> label))
  WITH document, layer, predicted, relation, label, sources, target, origin
  RETURN label, sources, target, origin, relation, relation AS scored
  UNION ALL
  WITH layer WHERE layer.kind IN ['arg', 'brat']
  MATCH (layer)-[:HAS]->(relation:Relation)-[:LINK]->(target:!Relation)
  WITH relation, target,
       CASE WHEN toLower(relation.label) IN ['sup', 'exa', 'support', 'supports'] THEN 'RA'
            WHEN toLower(relation.label) IN ['reb', 'und', 'attack', 'attacks'] THEN 'CA' END AS label,
       COLLECT { MATCH (relation) (()<-[:LINK]-({label: 'add'}))* ()<-[:LINK]-(source:!Relation)
                 RETURN source } AS sources
  WHERE label IS NOT NULL AND sources <> []
  RETURN label, sources, target, 'file' AS origin, relation, null AS scored
  UNION ALL
  WITH layer WHERE layer.kind = 'discussion'
  MATCH (layer)-[:HAS]->(post)-[link:REPLIES_TO]->(target)
  WITH *, CASE WHEN layer.decided IS NOT NULL THEN head([(post)<-[:FROM]-(d:Decision) | d]) END AS decision
  WITH *, CASE
    WHEN decision.verdict <> 'reject'
    THEN {label: decision.label, origin: 'person', score: 1.0, unclear: false}
    WHEN post.label <> '' THEN {label: post.label, origin: 'file', score: 1.0, unclear: false}
    WHEN predicted THEN head([
      (post)<-[:FROM]-(p {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
      WHERE p.label <> coalesce(decision.label, '')
      | {label: p.label, origin: 'model', score: p.score, unclear: coalesce(p.unclear, false), prediction: p}])
    END AS own
  WITH *, CASE WHEN link.stance <> '' AND coalesce(own.origin, '') <> 'person'
               THEN {label: replace(link.stance, 'Thesis', 'Idea'), origin: 'file', score: 1.0, unclear: false}
               ELSE own END AS reply
  WITH * WHERE reply.label IN ['Pro', 'Con'] AND NOT reply.unclear
  RETURN CASE reply.label WHEN 'Pro' THEN 'RA' ELSE 'CA' END AS label, [post] AS sources, target,
         reply.origin AS origin, post AS relation, reply AS scored
}
WITH * WHERE coalesce(label IN wanted, true)
WITH document, layer, label, target, sources, origin
UNWIND sources AS source
WITH CASE WHEN layer.kind = 'iat' AND target.derived IS NULL THEN '' ELSE document.name END AS own,
     layer.name AS layer, target.id AS id, target.text AS words, collect(target)[0] AS claim,
     count(DISTINCT CASE label WHEN 'RA' THEN [source.id, source.text] END) AS supports,
     count(DISTINCT CASE label WHEN 'CA' THEN [source.id, source.text] END) AS attacks,
     min(document.name) AS document, count(DISTINCT document) AS documents,
     collect(DISTINCT origin) AS origins
// <<< claim_counts
WHERE supports > 0
WITH * ORDER BY supports DESC, attacks, document, layer, id LIMIT $limit
RETURN claim.text + trim(reduce(all = '', part IN COLLECT {
         MATCH (claim)<-[:PART_OF*]-(edu:Segment) RETURN edu ORDER BY edu.position } | all + ' ' + trim(part.text))) AS text,
       supports, attacks, document, layer, id, documents, origins;

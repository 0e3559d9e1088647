// Who supports and who attacks whom: how often a proposition of `speaker` is a premise of an
// inference to, or of a conflict with, one of `other`. What several nodesets share counts once.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
// >>> layers (a copy: edit cypher/fragments)
CALL () {
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer) WHERE $layer IS NULL OR layer.name = $layer
WITH document, layer, coalesce($predicted, EXISTS {
  (layer)<-[:OF]-(result)<-[:LATEST]-() WHERE result.task IN ['classify', 'dialogue'] }) AS predicted
// <<< layers
WITH *, ['RA', 'CA'] AS wanted
// >>> dialogue_relations (a copy: edit cypher/fragments)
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
// <<< dialogue_relations
// >>> speakers (a copy: edit cypher/fragments)
WITH document, layer, predicted, target AS node, collect([label, origin, sources]) AS incoming
WITH *, CASE
  WHEN node.derived THEN head(COLLECT { MATCH (l:Argatlas {key: layer.key + '/.' + node.locution}) RETURN l })
  ELSE coalesce(
    reduce(first = null, l IN [(node)<-[:LINK]-(:Illocution)<-[:LINK]-(l {analyst: false}) | l]
           | CASE WHEN first.order < l.order THEN first ELSE l END),
    head([(node)<-[:TO]-(y)-[:FROM]->(l:Locution)
          WHERE predicted AND EXISTS { (y)<-[:HAS]-()<-[:LATEST]-() } | l])) END AS locution
UNWIND incoming AS relation
UNWIND relation[2] AS source
WITH document, layer, predicted, relation[0] AS label, relation[1] AS origin, source,
     node AS target, locution AS answered, source AS node
WITH *, CASE
  WHEN node.derived THEN head(COLLECT { MATCH (l:Argatlas {key: layer.key + '/.' + node.locution}) RETURN l })
  ELSE coalesce(
    reduce(first = null, l IN [(node)<-[:LINK]-(:Illocution)<-[:LINK]-(l {analyst: false}) | l]
           | CASE WHEN first.order < l.order THEN first ELSE l END),
    head([(node)<-[:TO]-(y)-[:FROM]->(l:Locution)
          WHERE predicted AND EXISTS { (y)<-[:HAS]-()<-[:LATEST]-() } | l])) END AS locution
WITH document, layer, label, origin, source, target, [locution, answered] AS said
// <<< speakers
WHERE said[0].speaker IS NOT NULL AND said[1].speaker IS NOT NULL
WITH [said[0].speaker_key, said[1].speaker_key] AS keys, label,
     [source.id, source.text, target.id, target.text,
      CASE WHEN source.derived THEN document END] AS relation,
     min(said[0].speaker) AS speaker, min(said[1].speaker) AS other
// Each name is spelled in its commonest way, on both sides.
UNWIND [0, 1] AS side
WITH keys[side] AS key, [speaker, other][side] AS spelling, collect([keys, side, label]) AS ends
ORDER BY size(ends) DESC, spelling
WITH key, collect(spelling)[0] AS name, collect(ends) AS lists
UNWIND lists AS ends
UNWIND ends AS end
WITH end[0] AS keys, max(CASE end[1] WHEN 0 THEN name END) AS speaker,
     max(CASE end[1] WHEN 1 THEN name END) AS other,
     count(CASE end[1..] WHEN [0, 'RA'] THEN 1 END) AS supports,
     count(CASE end[1..] WHEN [0, 'CA'] THEN 1 END) AS attacks
RETURN speaker, other, supports, attacks, keys[0] AS speaker_key, keys[1] AS other_key
ORDER BY supports + attacks DESC, speaker, other;

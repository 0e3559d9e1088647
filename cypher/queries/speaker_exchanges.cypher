// The supports and attacks behind one row of speaker_relations, with their texts.
// $corpus: the corpus
// $speaker: who supports or attacks, by name in any case and spacing, or by key
// $other = null: only towards this speaker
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
  AND all(side IN [0, 1] WHERE [$speaker, $other][side] IS NULL
          OR replace(toLower([$speaker, $other][side]), ' ', '')
             IN [said[side].speaker_key, replace(toLower(said[side].speaker), ' ', '')])
WITH label, source, target, origin, said, document, layer ORDER BY document.name, layer.name
WITH label, source.id AS id, source.text AS text, target.id AS target_id, target.text AS target,
     CASE WHEN source.derived THEN document END AS own,
     [said[0].speaker_key, said[1].speaker_key] AS keys,
     collect([document.name, layer.name, said[0].speaker, said[1].speaker, origin])[0] AS first
RETURN first[2] AS speaker, CASE label WHEN 'RA' THEN 'supports' ELSE 'attacks' END AS relation,
       first[3] AS other, text, target, first[0] AS document, first[1] AS layer, id, target_id,
       first[4] AS origin
ORDER BY document, layer, id, target_id, relation;

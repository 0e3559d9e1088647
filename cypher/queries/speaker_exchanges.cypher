// The supports and attacks behind one row of speaker_relations, with their texts.
// $corpus: the corpus
// $speaker: who supports or attacks, by name in any case and spacing, or by key
// $other = null: only towards this speaker
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
CALL () {  // One document by the index, or else all of the corpus.
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer {kind: 'iat'}) WHERE $layer IS NULL OR layer.name = $layer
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
}
WITH document, layer, label, target, sources WHERE label IN ['RA', 'CA']
UNWIND sources AS source
// A proposition is its locution's speaker's. Predicted illocutions stand in where none is annotated.
WITH document, layer, label, source, target, [node IN [source, target] | coalesce(
       reduce(first = null, l IN [(node)<-[:LINK]-(:Illocution)<-[:LINK]-(l {analyst: false}) | l]
              | CASE WHEN first.order < l.order THEN first ELSE l END),
       head([(node)<-[:TO]-(y)-[:FROM]->(l:Locution)
             WHERE $predicted AND EXISTS { (y)<-[:HAS]-()<-[:LATEST]-() } | l]))] AS said
WHERE said[0].speaker IS NOT NULL AND said[1].speaker IS NOT NULL
  AND all(side IN [0, 1] WHERE [$speaker, $other][side] IS NULL
          OR replace(toLower([$speaker, $other][side]), ' ', '')
             IN [said[side].speaker_key, replace(toLower(said[side].speaker), ' ', '')])
WITH label, source, target, said, document, layer ORDER BY document.name, layer.name
WITH label, source.id AS id, source.text AS text, target.id AS target_id, target.text AS target,
     CASE WHEN source.derived THEN document END AS own,
     [said[0].speaker_key, said[1].speaker_key] AS keys,
     collect([document.name, layer.name, said[0].speaker, said[1].speaker])[0] AS first
RETURN first[2] AS speaker, CASE label WHEN 'RA' THEN 'supports' ELSE 'attacks' END AS relation,
       first[3] AS other, text, target, first[0] AS document, first[1] AS layer, id, target_id
ORDER BY document, layer, id, target_id, relation;

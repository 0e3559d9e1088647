// Who supports and who attacks whom: how often a proposition of `speaker` is a premise of an
// inference to, or of a conflict with, one of `other`. What several nodesets share counts once.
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

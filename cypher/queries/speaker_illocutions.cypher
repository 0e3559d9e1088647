// Each speaker's mix of illocutions. That of a transition, such as Arguing, is the later speaker's.
// What several nodesets share counts once.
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
  WITH layer WHERE NOT $predicted
  MATCH (layer)-[:HAS]->(act) WHERE act:Illocution
  WITH act
  MATCH (act)<-[:LINK]-(anchor)
  RETURN act.text AS illocution, anchor, act.id AS act
  UNION ALL
  // Predictions and decisions, without those that a decision overrules.
  WITH document, layer WHERE $predicted
  MATCH (document)-[:LATEST|DECIDED]->(owner {layer: layer.name})
  WHERE owner.task = 'dialogue' OR owner.kind = 'illocution'
  WITH owner
  MATCH (owner)-[:HAS*0..1]->(act {kind: 'illocution'})-[:FROM]->(anchor)
  WITH act, anchor, head([(act)-[:TO]->(to) | to]) AS to
  WITH act, anchor, to, coalesce(act.targets, CASE WHEN to:Prediction THEN COLLECT {
         MATCH (to)-[end:FROM|TO]->(node) RETURN node.id ORDER BY type(end), node.id }
       ELSE [to.id] END) AS targets
  WHERE NOT EXISTS {
      (anchor)<-[:FROM]-(d {kind: 'illocution', targets: targets})
      WHERE CASE d.verdict WHEN 'reject' THEN d.label = act.label ELSE d <> act END }
    AND NOT (to:Prediction AND EXISTS {
      (to)-[:TO]->()<-[:TO]-(d {kind: 'relation', verdict: 'reject', label: to.label})
      WHERE d.sources + d.targets = targets })
  RETURN act.label AS illocution, anchor, targets AS act
}
UNWIND CASE WHEN anchor:Transition THEN [(anchor)-[:LINK]->(later:Locution) | later]
            ELSE [anchor] END AS said
WITH * WHERE NOT said.analyst AND said.speaker IS NOT NULL
WITH said.speaker_key AS key, said.speaker AS spelling, illocution,
     count(DISTINCT [act, said.id, said.text,
                     CASE WHEN said.position IS NOT NULL THEN document END]) AS count
WITH key, spelling, collect([illocution, count]) AS counts, sum(count) AS total
ORDER BY total DESC, spelling
WITH key, collect(spelling)[0] AS speaker, collect(counts) AS lists, sum(total) AS total
UNWIND lists AS counts
UNWIND counts AS counted
WITH key, speaker, total, counted[0] AS illocution, sum(counted[1]) AS count
RETURN speaker, illocution, count, toFloat(count) / total AS share, key AS speaker_key
ORDER BY total DESC, speaker, count DESC, illocution;

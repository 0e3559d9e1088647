// Pure and assertive questions that no proposition answers, rephrases or contradicts, and with which
// nobody agrees or disagrees. One that several nodesets share is answered if it is in any of them.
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
MATCH (document)-[:HAS]->(layer {kind: 'iat'}) WHERE $layer IS NULL OR layer.name = $layer
CALL (document, layer) {
  WITH layer WHERE NOT $predicted
  MATCH (layer)-[:HAS]->(act) WHERE act:Illocution AND act.text IN ['Pure Questioning', 'Assertive Questioning']
  WITH act
  MATCH (said:Locution)-[:LINK]->(act)-[:LINK]->(question:Proposition)
  RETURN said, question, act.text AS illocution,
         EXISTS { (question)<-[:LINK]-(reply)
                  WHERE reply.type IN ['MA', 'CA'] OR reply.text IN ['Agreeing', 'Disagreeing'] } AS answered
  UNION ALL
  // Predictions and decisions, without those that a decision overrules.
  WITH layer WHERE $predicted
  MATCH (layer)-[:HAS]->(question) WHERE question:Proposition
  WITH question, COLLECT {
    MATCH (question)<-[:TO]-(p)
    WHERE p.label IN ['Pure Questioning', 'Assertive Questioning', 'MA', 'CA', 'Agreeing', 'Disagreeing']
      AND (p.targets = [question.id] OR EXISTS { (p)<-[:HAS]-()<-[:LATEST]-() })
    WITH p, COLLECT { MATCH (p)-[:FROM]->(source) RETURN source.id ORDER BY source.id } AS ids
    WHERE NOT EXISTS {
      (question)<-[:TO]-(d {kind: p.kind, sources: ids, targets: [question.id]})
      WHERE CASE d.verdict WHEN 'reject' THEN d.label = p.label ELSE d <> p END }
    RETURN p } AS incoming
  UNWIND [p IN incoming WHERE p.label ENDS WITH 'Questioning'] AS act
  MATCH (act)-[:FROM]->(said:Locution)
  RETURN said, question, act.label AS illocution,
         any(p IN incoming WHERE NOT p.label ENDS WITH 'Questioning') AS answered
}
WITH * ORDER BY document.name, said.order
WITH CASE WHEN question.derived THEN document END AS own, layer.name AS layer, question.id AS id,
     question.text AS text, max(answered) AS answered,
     collect({document: document.name, speaker: said.speaker, illocution: illocution})[0] AS first
WHERE NOT answered
RETURN text, first.speaker AS speaker, first.illocution AS illocution, first.document AS document,
       layer, id
ORDER BY document, layer, id LIMIT $limit;

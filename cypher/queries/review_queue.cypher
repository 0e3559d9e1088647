// The latest predictions that nobody has decided on, the least certain first.
// A rejection settles only the label that was rejected, and the illocutions of a rejected relation.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $kind = null: only "relation", "illocution" or "post"
// $limit = 50: the most rows
CALL () {  // One document by the index, or else all of the corpus.
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:LATEST]->(result)
WHERE result.task IN ['classify', 'dialogue'] AND ($layer IS NULL OR result.layer = $layer)
WITH document, result,
     [(document)-[:DECIDED]->(d) WHERE d.layer = result.layer AND NOT d.orphaned | d] AS decisions
MATCH (result)-[:HAS]->(prediction)
WHERE $kind IS NULL OR prediction.kind = $kind
WITH document, result, decisions, prediction
ORDER BY prediction.score, document.name, result.layer, prediction.id
WITH document, result, decisions, prediction, head([(prediction)-[:TO]->(to) | to]) AS to,
     COLLECT { MATCH (prediction)-[:FROM]->(node) RETURN node ORDER BY node.id } AS sources
// An illocution of a predicted relation is known by that relation's premises and conclusion.
WITH document, result, decisions, prediction, to, sources,
     CASE WHEN to IS NULL THEN []
          WHEN to:Prediction THEN COLLECT {
            MATCH (to)-[end:FROM|TO]->(node) RETURN node ORDER BY type(end), node.id }
          ELSE [to] END AS targets
WITH document, result, decisions, prediction, to, sources, targets,
     [node IN sources | node.id] AS source_ids, [node IN targets | node.id] AS target_ids
WHERE none(d IN decisions WHERE
  (d.kind = prediction.kind AND d.sources = source_ids AND d.targets = target_ids
     AND (d.verdict <> 'reject' OR d.label = prediction.label))
  OR (d.kind = to.kind AND d.sources + d.targets = target_ids
     AND d.verdict = 'reject' AND d.label = to.label AND to IS NOT NULL))
WITH document, result, prediction, to, sources, targets, source_ids, target_ids LIMIT $limit
WITH document, result, prediction, to, targets, source_ids, target_ids,
     [node IN sources | coalesce(
       head([(a:Locution)-[:LINK]->(node:Transition)-[:LINK]->(b:Locution) | a.text + ' → ' + b.text]),
       node.text)] AS texts
RETURN document.name AS document, result.layer AS layer, prediction.id AS prediction,
       head([(result)<-[:HAS]-(run) | run.id]) AS run, prediction.kind AS kind,
       prediction.label AS label, prediction.score AS score,
       reduce(all = texts[0], text IN texts[1..] | all + ' + ' + text) AS source,
       CASE WHEN to:Prediction
            THEN reduce(all = targets[0].text, node IN targets[1..-1] | all + ' + ' + node.text)
                 + ' —' + to.label + '→ ' + targets[-1].text
            ELSE to.text END AS target,
       prediction.labels AS labels, prediction.probabilities AS probabilities,
       source_ids, target_ids
ORDER BY score, document, layer, prediction;

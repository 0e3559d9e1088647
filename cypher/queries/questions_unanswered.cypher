// Pure and assertive questions that no proposition answers, rephrases or contradicts, and with which
// nobody agrees or disagrees. One that several nodesets share is answered if it is in any of them.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
// $limit = 50: the most rows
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
WITH *, ['Pure Questioning', 'Assertive Questioning', 'Agreeing', 'Disagreeing'] AS among
// >>> illocutions (a copy: edit cypher/fragments)
CALL (document, layer, predicted, among) {
  WITH layer WHERE layer.kind = 'iat' AND NOT predicted
  MATCH (layer)-[:HAS]->(act) WHERE act:Illocution
  WITH act WHERE among IS NULL OR act.text IN among
  MATCH (anchor)-[:LINK]->(act)-[:LINK]->(content) WHERE anchor:Locution OR anchor:Transition
  RETURN act, act.text AS stated, anchor, content, 'file' AS speaking
  UNION ALL
  WITH document, layer WHERE predicted
  MATCH (document)-[:LATEST]->(result {task: 'dialogue', layer: layer.name})
  WITH result
  MATCH (result)-[:HAS]->(act {kind: 'illocution'})
  WITH act WHERE among IS NULL OR act.label IN among
  MATCH (anchor)<-[:FROM]-(act)-[:TO]->(content)
  RETURN act, act.label AS stated, anchor, content, 'model' AS speaking
  UNION ALL
  WITH document, layer WHERE layer.decided IS NOT NULL
  MATCH (document)-[:DECIDED]->(act {kind: 'illocution', layer: layer.name})-[:TO]->(content)
  WHERE act.verdict <> 'reject' AND size(act.targets) = 1
  RETURN act, act.label AS stated, head([(act)-[:FROM]->(anchor) | anchor]) AS anchor, content,
         'person' AS speaking
  UNION ALL
  WITH document, layer, predicted, null AS wanted WHERE layer.decided IS NOT NULL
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
  WITH *, sources[0] AS premise
  MATCH (premise)<-[:TO]-(act:Decision {kind: 'illocution'})-[:FROM]->(anchor)
  WHERE act.verdict <> 'reject' AND act.targets[-1] = target.id
    AND all(source IN sources WHERE source.id IN act.targets[..-1])
    AND all(id IN act.targets[..-1] WHERE id IN [source IN sources | source.id])
  RETURN act, act.label AS stated, anchor, collect(relation)[0] AS content, 'person' AS speaking
}
CALL (layer, act, stated, anchor, content, speaking) {
  WITH stated WHERE layer.decided IS NULL
  RETURN stated AS illocution, speaking AS origin
  UNION ALL
  WITH stated WHERE layer.decided IS NOT NULL
  WITH stated, CASE WHEN content:Proposition OR content:Locution THEN [] ELSE
         [(source:Proposition)-[:LINK]->(content) | source] + [(content)-[:FROM]->(source) | source]
       END AS sources
  WITH *, CASE WHEN sources <> [] THEN head([(content)-[:LINK|TO]->(target) | target]) END AS target,
       coalesce(content.label, content.type) AS related
  WITH *, sources[0] AS premise
  WITH *, CASE WHEN layer.decided IS NOT NULL THEN head([
    (premise)<-[:FROM]-(d:Decision {kind: 'relation'})
    WHERE d.targets = [target.id] AND all(source IN sources WHERE source.id IN d.sources)
      AND all(id IN d.sources WHERE id IN [source IN sources | source.id]) | d]) END AS decision
  WITH *, [source IN sources | source.id] AS premises
  WITH *, head([(anchor)<-[:FROM]-(d:Decision {kind: 'illocution'})
                WHERE d.targets[-1] = coalesce(target, content).id
                  AND all(id IN premises WHERE id IN d.targets[..-1])
                  AND all(id IN d.targets[..-1] WHERE id IN premises) | d]) AS own,
       coalesce(decision.verdict <> 'reject' AND CASE speaking
         WHEN 'person' THEN decision.time > act.time AND stated IN ['Arguing', 'Disagreeing', 'Restating']
         ELSE decision.label <> related END, false) AS fitted
  WITH *, CASE WHEN NOT fitted THEN stated ELSE coalesce(
         {RA: 'Arguing', CA: 'Disagreeing', MA: 'Restating'}[decision.label], 'Default Illocuting') END AS illocution
  WHERE speaking = 'person' OR (
    (own IS NULL OR (own.verdict = 'reject' AND NOT own.label IN [stated, illocution]))
    AND (decision IS NULL OR decision.verdict <> 'reject' OR decision.label <> related))
  RETURN illocution, CASE WHEN fitted THEN 'person' ELSE speaking END AS origin
}
// <<< illocutions
WITH * WHERE illocution IN among AND content:Proposition
WITH document, layer, predicted, content AS question, max(NOT illocution ENDS WITH 'Questioning') AS met,
     collect(CASE WHEN illocution ENDS WITH 'Questioning' AND anchor:Locution THEN [anchor, illocution] END) AS askings
WHERE askings <> []
WITH document, layer, question, askings, met OR EXISTS {
  WITH question AS target
  // >>> incoming_relations (a copy: edit cypher/fragments)
  MATCH (target)<-[:LINK|TO]-(relation)
  WHERE CASE WHEN relation.kind = 'relation'
             THEN CASE WHEN relation:Decision THEN relation.verdict <> 'reject'
                       ELSE predicted AND EXISTS { (relation)<-[:HAS]-()<-[:LATEST]-() } END
             ELSE NOT predicted AND relation:Inference|Conflict|Rephrase|Preference END
  WITH *, coalesce(relation.type, relation.label) AS label,
       [(source:Proposition)-[:LINK]->(relation) | source] + [(relation)-[:FROM]->(source) | source] AS sources
  WITH *, sources[0] AS premise
  WITH *, CASE WHEN layer.decided IS NOT NULL THEN head([
    (premise)<-[:FROM]-(d:Decision {kind: 'relation'})
    WHERE d.targets = [target.id] AND all(source IN sources WHERE source.id IN d.sources)
      AND all(id IN d.sources WHERE id IN [source IN sources | source.id]) | d]) END AS decision
  WITH * WHERE sources <> [] AND (decision IS NULL OR decision = relation
                                  OR (decision.verdict = 'reject' AND decision.label <> label))
  // <<< incoming_relations
  WITH * WHERE label IN ['MA', 'CA']
  RETURN relation
} AS answered
UNWIND askings AS asking
WITH document, layer, question, answered, asking[0] AS said, asking[1] AS illocution
WITH * ORDER BY document.name, said.order
WITH CASE WHEN question.derived THEN document END AS own, layer.name AS layer, question.id AS id,
     question.text AS text, max(answered) AS answered,
     collect({document: document.name, speaker: said.speaker, illocution: illocution})[0] AS first
WHERE NOT answered
RETURN text, first.speaker AS speaker, first.illocution AS illocution, first.document AS document,
       layer, id
ORDER BY document, layer, id LIMIT $limit;

// Takes `document`, `layer`, `predicted` and `among`: null, or the only labels worth reading from
// the file and the model. Gives the illocutions that hold in a dialogue:
// `illocution`, its `anchor`, its `origin`, the `act` that states it, and its `content`: a node or
// a relation. `model/reviewed.py` has the same rule.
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
  // A person's illocution of a relation holds while some relation between those nodes does.
  WITH document, layer, predicted, null AS wanted WHERE layer.decided IS NOT NULL
  // include dialogue_relations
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
  // include relation_decision
  WITH *, [source IN sources | source.id] AS premises
  WITH *, head([(anchor)<-[:FROM]-(d:Decision {kind: 'illocution'})
                WHERE d.targets[-1] = coalesce(target, content).id
                  AND all(id IN premises WHERE id IN d.targets[..-1])
                  AND all(id IN d.targets[..-1] WHERE id IN premises) | d]) AS own,
       // A relation that a person has given another label takes the illocution that fits it.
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

// Takes `document`, `layer`, `predicted` and the labels that are `wanted`, or null for all. Gives each
// `relation` that the file, the model or a person states between the propositions of a dialogue,
// with `label`, `sources`, `target` and `origin`.
CALL (document, layer, predicted, wanted) {
  WITH layer WHERE layer.kind = 'iat' AND NOT predicted
  MATCH (layer)-[:HAS]->(relation)
  // Every node of the layer is tested, so the common cases test no more labels than they need.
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

// Takes what stated_relations does. Gives the relations that hold between the claims of any kind of
// layer: `label`, `sources`, `target`, `origin`, the node that states it as `relation`, and
// `scored`, which has a model's `score`.
CALL (document, layer, predicted, wanted) {
  // include dialogue_relations
  RETURN label, sources, target, origin, relation, relation AS scored
  UNION ALL
  // A unit that is added to a relation is a further premise of it.
  WITH layer WHERE layer.kind IN ['arg', 'brat']
  MATCH (layer)-[:HAS]->(relation:Relation)-[:LINK]->(target:!Relation)
  WITH relation, target,
       CASE WHEN toLower(relation.label) IN ['sup', 'exa', 'support', 'supports'] THEN 'RA'
            WHEN toLower(relation.label) IN ['reb', 'und', 'attack', 'attacks'] THEN 'CA' END AS label,
       COLLECT { MATCH (relation) (()<-[:LINK]-({label: 'add'}))* ()<-[:LINK]-(source:!Relation)
                 RETURN source } AS sources
  WHERE label IS NOT NULL AND sources <> []
  RETURN label, sources, target, 'file' AS origin, relation, null AS scored
  UNION ALL
  WITH layer WHERE layer.kind = 'discussion'
  MATCH (layer)-[:HAS]->(post)-[link:REPLIES_TO]->(target)
  // include post_label
  // include reply_label
  WITH * WHERE reply.label IN ['Pro', 'Con'] AND NOT reply.unclear
  RETURN CASE reply.label WHEN 'Pro' THEN 'RA' ELSE 'CA' END AS label, [post] AS sources, target,
         reply.origin AS origin, post AS relation, reply AS scored
}
WITH * WHERE coalesce(label IN wanted, true)

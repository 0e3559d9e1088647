// Takes `layer`, `predicted` and a proposition as `target`. Gives the rows of dialogue_relations that
// lead to it, without `origin`. For a few targets that is cheaper than reading the layer.
MATCH (target)<-[:LINK|TO]-(relation)
WHERE CASE WHEN relation.kind = 'relation'
           THEN CASE WHEN relation:Decision THEN relation.verdict <> 'reject'
                     ELSE predicted AND EXISTS { (relation)<-[:HAS]-()<-[:LATEST]-() } END
           ELSE NOT predicted AND relation:Inference|Conflict|Rephrase|Preference END
WITH *, coalesce(relation.type, relation.label) AS label,
     [(source:Proposition)-[:LINK]->(relation) | source] + [(relation)-[:FROM]->(source) | source] AS sources
// include relation_holds

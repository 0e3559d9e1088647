// The latest predictions that nobody has decided on, the least certain first.
// A rejection settles only the label that was rejected, and the illocutions of a rejected
// or relabelled relation.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $kind = null: only this kind (one of: relation, illocution, post)
// $limit = 50: the most rows
// >>> undecided (a copy: edit cypher/fragments)
CALL () {
  MATCH (document:Argatlas {corpus: $corpus, name: $document}) RETURN document
  UNION ALL
  MATCH (corpus:Argatlas:Corpus {name: $corpus})-[:HAS]->(document) USING SCAN corpus:Corpus
  WHERE $document IS NULL RETURN document
}
MATCH (document)-[:HAS]->(layer) WHERE $layer IS NULL OR layer.name = $layer
WITH document, layer, true AS predicted
CALL (document, layer, predicted) {
  MATCH (document)-[:LATEST]->(result {layer: layer.name}) WHERE result.task IN ['classify', 'dialogue']
  WITH result WHERE layer.decided IS NULL
  MATCH (result)-[:HAS]->(prediction)
  RETURN prediction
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
  WITH * WHERE origin = 'model'
  RETURN relation AS prediction
  UNION ALL
  WITH document, layer, predicted, null AS among WHERE layer.decided IS NOT NULL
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
  WITH * WHERE origin = 'model'
  RETURN act AS prediction
  UNION ALL
  WITH layer WHERE layer.decided IS NOT NULL AND layer.kind = 'discussion'
  MATCH (layer)-[:HAS]->(post)
  WITH *, CASE WHEN layer.decided IS NOT NULL THEN head([(post)<-[:FROM]-(d:Decision) | d]) END AS decision
  WITH *, CASE
    WHEN decision.verdict <> 'reject'
    THEN {label: decision.label, origin: 'person', score: 1.0, unclear: false}
    WHEN post.label <> '' THEN {label: post.label, origin: 'file', score: 1.0, unclear: false}
    WHEN predicted THEN head([
      (post)<-[:FROM]-(p {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
      WHERE p.label <> coalesce(decision.label, '')
      | {label: p.label, origin: 'model', score: p.score, unclear: coalesce(p.unclear, false), prediction: p}])
    END AS own
  MATCH (post)<-[:FROM]-(prediction {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
  WHERE own.origin = 'model' OR (own.origin = 'file' AND decision IS NULL)
  RETURN prediction
}
WITH document, layer, prediction WHERE $kind IS NULL OR prediction.kind = $kind
// <<< undecided
WITH * ORDER BY prediction.score, document.name, layer.name, prediction.id LIMIT $limit
WITH *, head([(prediction)-[:TO]->(to) | to]) AS to,
     COLLECT { MATCH (prediction)-[:FROM]->(node) RETURN node ORDER BY node.id } AS sources
// An illocution of a predicted relation is known by that relation's premises and conclusion.
WITH *, CASE WHEN to IS NULL THEN []
             WHEN to:Prediction THEN COLLECT {
               MATCH (to)-[end:FROM|TO]->(node) RETURN node ORDER BY type(end), node.id }
             ELSE [to] END AS targets,
     [node IN sources | coalesce(
       head([(a:Locution)-[:LINK]->(node:Transition)-[:LINK]->(b:Locution) | a.text + ' → ' + b.text]),
       node.text)] AS texts
RETURN document.name AS document, layer.name AS layer, prediction.id AS prediction,
       head([(prediction)<-[:PRODUCED]-(run) | run.id]) AS run, prediction.kind AS kind,
       prediction.label AS label, prediction.score AS score,
       reduce(all = texts[0], text IN texts[1..] | all + ' + ' + text) AS source,
       CASE WHEN to:Prediction
            THEN reduce(all = targets[0].text, node IN targets[1..-1] | all + ' + ' + node.text)
                 + ' —' + to.label + '→ ' + targets[-1].text
            ELSE to.text END AS target,
       prediction.labels AS labels, prediction.probabilities AS probabilities,
       [node IN sources | node.id] AS source_ids, [node IN targets | node.id] AS target_ids
ORDER BY score, document, layer, prediction;

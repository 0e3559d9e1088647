// Claims that support themselves by way of others: the shortest circle through each, listed once.
// Each claim of `texts` supports the next, and the last supports the first.
// $corpus: the corpus
// $document = null: only this document
// $layer = null: only layers of this name
// $predicted = false: by the latest predictions, as people have reviewed them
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
WITH *, ['RA'] AS wanted
// >>> relations (a copy: edit cypher/fragments)
CALL (document, layer, predicted, wanted) {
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
  RETURN label, sources, target, origin, relation, relation AS scored
  UNION ALL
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
  WITH *, CASE WHEN link.stance <> '' AND coalesce(own.origin, '') <> 'person'
               THEN {label: replace(link.stance, 'Thesis', 'Idea'), origin: 'file', score: 1.0, unclear: false}
               ELSE own END AS reply
  WITH * WHERE reply.label IN ['Pro', 'Con'] AND NOT reply.unclear
  RETURN CASE reply.label WHEN 'Pro' THEN 'RA' ELSE 'CA' END AS label, [post] AS sources, target,
         reply.origin AS origin, post AS relation, reply AS scored
}
WITH * WHERE coalesce(label IN wanted, true)
// <<< relations
WITH document, layer, target, sources
UNWIND sources AS source
WITH document, layer, collect([source, target]) AS supports, collect(source) AS premises,
     collect(target) AS conclusions
// A support on a circle follows one and leads to one. That rules out most, but only in short lists
// is it cheap to test.
UNWIND CASE WHEN size(supports) > 200 THEN supports
            ELSE [each IN supports WHERE each[0] IN conclusions AND each[1] IN premises] END AS support
// The supports have several shapes in the graph, so the search runs over lists, by position.
UNWIND [support, [support[1], null]] AS step
WITH document, layer, step[0] AS claim, collect(DISTINCT step[1]) AS conclusions
WITH document, layer, collect(claim) AS claims, collect(conclusions) AS conclusions
CALL (claims, conclusions) {
  UNWIND range(0, size(claims) - 1) AS i
  UNWIND [[claims[i], i, null]] + [claim IN conclusions[i] | [claim, null, i]] AS row
  WITH row[0] AS claim, max(row[1]) AS i, collect(row[2]) AS premises ORDER BY i
  RETURN collect(premises) AS premises
}
CALL (premises) {
  UNWIND range(0, size(premises) - 1) AS i
  UNWIND [[i, null]] + [premise IN premises[i] | [premise, i]] AS row
  WITH row[0] AS i, collect(row[1]) AS following ORDER BY i
  RETURN collect(following) AS following
}
// Drop, in both directions, the claims from which every way ends: they are on no circle. A claim
// with one way left takes over the ways of the next, so a chain is halved in each round.
WITH document, layer, claims, following, premises, [ways IN [following, premises] |
  reduce(state = {ways: ways, left: size(ways), going: true}, round IN range(0, size(ways)) |
    CASE WHEN NOT state.going THEN state ELSE head([
      ways IN [[own IN state.ways | head([open IN [[i IN own WHERE size(state.ways[i]) > 0]] |
        CASE WHEN size(open) = 1 AND size(state.ways[open[0]]) = 1 THEN state.ways[open[0]] ELSE open END])]] |
      head([left IN [size([own IN ways WHERE size(own) > 0])] |
        {ways: ways, left: left, going: left < state.left}])]) END).ways] AS ways
WITH document, layer, claims, following, premises,
     [i IN range(0, size(claims) - 1) | size(ways[0][i]) > 0 AND size(ways[1][i]) > 0] AS left
WHERE true IN left
CALL (claims, following, premises, left) {
  // Claims in single file lie on the same circles, so one searches for all: the first of the
  // file or, in a ring, the least. Each looks back twice as far in each round.
  WITH [i IN range(0, size(claims) - 1) | head([before IN [[j IN premises[i] WHERE left[j]]] |
         CASE WHEN size(before) = 1 AND size([j IN following[before[0]] WHERE left[j]]) = 1
              THEN [before[0], i] ELSE [i, -1] END])] AS behind
  WITH behind, reduce(far = behind, round IN range(0, toInteger(log(size(behind)) / log(2))) |
         [own IN far | [far[own[0]][0], CASE WHEN own[1] < far[own[0]][1] THEN own[1] ELSE far[own[0]][1] END]]) AS far
  WITH [i IN range(0, size(claims) - 1) WHERE left[i] AND (behind[i][1] = -1 OR far[i][1] = i)] AS starts
  UNWIND starts AS start
  // Breadth first, until a path can close.
  WITH start, reduce(search = {paths: [[start]], seen: []}, round IN range(1, size(claims)) |
    CASE WHEN size(search.paths) = 0 OR any(path IN search.paths WHERE start IN following[path[-1]])
    THEN search ELSE reduce(next = {paths: [], seen: search.seen}, path IN search.paths |
      head([fresh IN [[i IN following[path[-1]] WHERE left[i] AND NOT i IN next.seen]] |
        {paths: next.paths + [i IN fresh | path + i], seen: next.seen + fresh}])) END) AS search
  UNWIND [path IN search.paths WHERE start IN following[path[-1]]][..1] AS path
  RETURN [i IN path | claims[i]] AS circle
}
WITH document, layer, circle, reduce(least = 0, i IN range(0, size(circle) - 1)
     | CASE WHEN circle[i].id < circle[least].id THEN i ELSE least END) AS least
WITH document, layer, circle[least..] + circle[..least] AS circle
WITH CASE WHEN layer.kind = 'iat' AND circle[0].derived IS NULL THEN '' ELSE document.name END AS own,
     layer.name AS layer, [node IN circle | node.id] AS ids,
     [node IN circle | node.text + trim(reduce(all = '', part IN COLLECT {
       MATCH (node)<-[:PART_OF*]-(edu:Segment) RETURN edu ORDER BY edu.position } | all + ' ' + trim(part.text)))] AS texts,
     min(document.name) AS document
RETURN size(ids) AS length, texts, document, layer, ids[0] AS id, ids
ORDER BY length, document, layer, ids;

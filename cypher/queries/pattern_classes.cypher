// The classes of documents that share a pattern, and what tells each from the largest of its kind.
// $corpus: the corpus
// $run = null: the run of `patterns compare`, or else the newest
MATCH (:Argatlas:Corpus {name: $corpus})-[:RAN]->(run:Run {task: 'pwl', status: 'complete'})
WHERE $run IS NULL OR run.id = $run
WITH run ORDER BY run.finished DESC LIMIT 1
MATCH (run)-[:HAS]->(result:Result {stale: false})-[:HAS]->(member:Membership)
      -[:IN_CLASS]->(class:PatternClass)
WITH run, class, result, member ORDER BY result.document, member.layer
RETURN class.number AS class, count(*) AS size, collect(result.document) AS documents,
       collect(DISTINCT member.layer) AS layers, class.difference AS difference, run.id AS run
ORDER BY class;

// How often the latest dialogue predictions use each label, and how sure they are of it.
// $corpus: the corpus
MATCH (:Argatlas:Corpus {name: $corpus})-[:HAS]->(document:Document)
      -[:LATEST]->(:Result {task: 'dialogue'})-[:HAS]->(prediction:Prediction)
RETURN prediction.kind AS kind, prediction.label AS label, count(*) AS predictions,
       count(DISTINCT document) AS documents, avg(prediction.score) AS mean_score
ORDER BY kind DESC, predictions DESC, label;

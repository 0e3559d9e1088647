// The runs, the newest first, with how many of their results are the latest and how many are stale.
// $corpus = null: only this corpus
// $task = null: only this task, such as dialogue
MATCH (corpus:Argatlas:Corpus)-[:RAN]->(run) USING SCAN corpus:Corpus
WHERE ($corpus IS NULL OR corpus.name = $corpus) AND ($task IS NULL OR run.task = $task)
RETURN corpus.name AS corpus, run.id AS run, run.task AS task, run.variant AS variant,
       run.model AS model, run.status AS status, run.started AS started,
       COUNT { (run)-[:HAS]->() } AS results, COUNT { (run)-[:HAS]->()<-[:LATEST]-() } AS latest,
       COUNT { (run)-[:HAS]->({stale: true}) } AS stale
ORDER BY started DESC;

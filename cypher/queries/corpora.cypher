// What each corpus holds, by kind of layer.
MATCH (corpus:Argatlas:Corpus)-[:HAS]->(document)-[:HAS]->(layer) USING SCAN corpus:Corpus
RETURN corpus.name AS corpus, layer.kind AS kind, count(DISTINCT document) AS documents,
       count(layer) AS layers, sum(layer.nodes) AS nodes, sum(layer.links) AS links
ORDER BY corpus, kind;

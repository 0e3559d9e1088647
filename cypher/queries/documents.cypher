// The documents of a corpus, with the kind and size of each layer.
// $corpus: the corpus
MATCH (:Argatlas:Corpus {name: $corpus})-[:HAS]->(document:Document)-[:HAS]->(layer:Layer)
RETURN document.name AS document, layer.name AS layer, layer.kind AS kind,
       layer.nodes AS nodes, layer.links AS links
ORDER BY document, layer;

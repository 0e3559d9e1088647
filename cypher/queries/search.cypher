// The locutions, propositions, posts, segments and spans that hold all the words, the best first.
// Words in double quotes must stand together. No other character has a special meaning.
// $text: the words
// $corpus = null: only this corpus
// $role = null: only Locution, Proposition, Post, Segment or Span
// $limit = 100: the most rows
WITH split(replace($text, '\\', ' '), ['"', '“', '”', '„']) AS parts
// Each word and each phrase goes to Lucene in quotes, where nothing is syntax.
WITH COLLECT {
  UNWIND range(0, size(parts) - 1) AS i
  UNWIND CASE i % 2 WHEN 1 THEN [parts[i]] ELSE split(parts[i], [' ', '\t', '\n', '\u00a0', '\u3000']) END AS term
  RETURN '+"' + term + '" '
} AS terms
CALL db.index.fulltext.queryNodes('argatlas_text', reduce(all = '', term IN terms | all + term))
YIELD node, score
WHERE NOT coalesce(node.analyst, false) AND ($role IS NULL OR toLower(node.role) = toLower($role))
WITH node, score, head([(node)<-[:HAS]-(layer)<-[:HAS]-(document) | [layer, document]]) AS place
WHERE $corpus IS NULL OR place[1].corpus = $corpus
WITH node, score, place[0] AS layer, place[1] AS document LIMIT $limit
RETURN document.corpus AS corpus, document.name AS document, layer.name AS layer,
       layer.kind AS kind, node.id AS id, node.role AS role, node.speaker AS speaker,
       node.text AS text, score
ORDER BY score DESC, corpus, document, layer, id;

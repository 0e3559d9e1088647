// Gives each `claim` with its `id`, `supports` and `attacks`, the names of its `layer` and of one
// `document`, and the number of `documents` that share it.
// include layers
WITH *, ['RA', 'CA'] AS wanted
// include relations
WITH document, layer, label, target, sources, origin
UNWIND sources AS source
WITH CASE WHEN layer.kind = 'iat' AND target.derived IS NULL THEN '' ELSE document.name END AS own,
     layer.name AS layer, target.id AS id, target.text AS words, collect(target)[0] AS claim,
     count(DISTINCT CASE label WHEN 'RA' THEN [source.id, source.text] END) AS supports,
     count(DISTINCT CASE label WHEN 'CA' THEN [source.id, source.text] END) AS attacks,
     min(document.name) AS document, count(DISTINCT document) AS documents,
     collect(DISTINCT origin) AS origins

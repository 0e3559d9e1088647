// Every node of argatlas has a key. Those of one corpus share a prefix.
CREATE CONSTRAINT argatlas_key IF NOT EXISTS FOR (n:Argatlas) REQUIRE n.key IS UNIQUE;

// Finds a document by its corpus and name.
CREATE INDEX argatlas_document IF NOT EXISTS FOR (n:Argatlas) ON (n.corpus, n.name);

// Finds the layers that came from a file, so that an unchanged file is not parsed again.
CREATE INDEX argatlas_file IF NOT EXISTS FOR (n:Argatlas) ON (n.file_digest);

CREATE FULLTEXT INDEX argatlas_text IF NOT EXISTS FOR (n:ArgatlasText) ON EACH [n.text];

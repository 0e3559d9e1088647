<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="dog_licence" topic_id="dog_owner_licence" stance="pro">
  <edu id="e1"><![CDATA[Anyone who buys a dog should first pass a test.]]></edu>
  <edu id="e2"><![CDATA[Most bites come from dogs that were never trained.]]></edu>
  <edu id="e3"><![CDATA[Such a test would teach owners the basics,]]></edu>
  <edu id="e4"><![CDATA[by making them practise with an instructor.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a2" trg="a1" type="sup"/>
  <edge id="c6" src="a3" trg="c5" type="add"/>
  <edge id="c7" src="a4" trg="a3" type="sup"/>
</arggraph>

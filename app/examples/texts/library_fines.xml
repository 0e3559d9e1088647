<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="library_fines" topic_id="abolish_library_fines" stance="pro">
  <edu id="e1"><![CDATA[Our library ought to stop charging fines for late books.]]></edu>
  <edu id="e2"><![CDATA[It is true that some borrowers only hurry when it costs them something.]]></edu>
  <edu id="e3"><![CDATA[Yet those borrowers would hurry just as much if their cards were blocked.]]></edu>
  <edu id="e4"><![CDATA[And collecting the fines costs nearly as much as they bring in.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="opp"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a2" trg="a1" type="reb"/>
  <edge id="c6" src="a3" trg="c5" type="und"/>
  <edge id="c7" src="a4" trg="a1" type="sup"/>
</arggraph>

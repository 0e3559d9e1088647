<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="allotments" topic_id="build_on_allotments" stance="con">
  <edu id="e1"><![CDATA[The allotments by the railway should not be built over.]]></edu>
  <edu id="e2"><![CDATA[They cool the whole quarter in summer,]]></edu>
  <edu id="e3"><![CDATA[and the heat there is already hard on old people.]]></edu>
  <edu id="e4"><![CDATA[New flats are badly needed,]]></edu>
  <edu id="e5"><![CDATA[but the empty freight yard next door has room for twice as many.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="opp"/>
  <adu id="a5" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="e5" trg="a5" type="seg"/>
  <edge id="c6" src="a2" trg="a1" type="sup"/>
  <edge id="c7" src="a3" trg="c6" type="add"/>
  <edge id="c8" src="a4" trg="a1" type="reb"/>
  <edge id="c9" src="a5" trg="c8" type="und"/>
</arggraph>

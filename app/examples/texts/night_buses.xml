<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="night_buses" topic_id="night_bus_service" stance="pro">
  <edu id="e1"><![CDATA[The town should run buses through the night at weekends.]]></edu>
  <edu id="e2"><![CDATA[Of course, a half-empty bus at three in the morning loses money.]]></edu>
  <edu id="e3"><![CDATA[But the town already pays more than that for taxis for its hospital staff.]]></edu>
  <edu id="e4"><![CDATA[Besides, fewer people would drive home after drinking.]]></edu>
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

<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="market_square" topic_id="car_free_market_square" stance="pro">
  <edu id="e1"><![CDATA[Shopkeepers fear that customers will stay away]]></edu>
  <edu id="e2"><![CDATA[if they cannot park at the door.]]></edu>
  <edu id="e3"><![CDATA[However, most of their customers come on foot anyway.]]></edu>
  <edu id="e4"><![CDATA[During the trial last summer, the cafés were fuller than ever.]]></edu>
  <edu id="e5"><![CDATA[So the market square should be closed to cars for good.]]></edu>
  <joint id="j1"/>
  <adu id="a1" type="opp"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="j1" type="seg"/>
  <edge id="c2" src="e2" trg="j1" type="seg"/>
  <edge id="c3" src="j1" trg="a1" type="seg"/>
  <edge id="c4" src="e3" trg="a2" type="seg"/>
  <edge id="c5" src="e4" trg="a3" type="seg"/>
  <edge id="c6" src="e5" trg="a4" type="seg"/>
  <edge id="c7" src="a1" trg="a4" type="reb"/>
  <edge id="c8" src="a2" trg="a1" type="reb"/>
  <edge id="c9" src="a3" trg="a4" type="sup"/>
</arggraph>

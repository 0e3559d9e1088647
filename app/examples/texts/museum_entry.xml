<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="museum_entry" topic_id="free_museum_entry" stance="pro">
  <edu id="e1"><![CDATA[The town museum should be free to enter.]]></edu>
  <edu id="e2"><![CDATA[The collection belongs to the citizens,]]></edu>
  <edu id="e3"><![CDATA[because their taxes bought it.]]></edu>
  <edu id="e4"><![CDATA[Ticket sales, moreover, barely pay for the ticket desk.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a2" trg="a1" type="sup"/>
  <edge id="c6" src="a3" trg="a2" type="sup"/>
  <edge id="c7" src="a4" trg="a1" type="sup"/>
</arggraph>

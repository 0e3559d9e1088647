<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="bicycle_helmets" topic_id="compulsory_bicycle_helmets" stance="con">
  <edu id="e1"><![CDATA[A helmet can certainly save a cyclist's life.]]></edu>
  <edu id="e2"><![CDATA[Nevertheless, the law should not demand one.]]></edu>
  <edu id="e3"><![CDATA[Fewer people cycle]]></edu>
  <edu id="e4"><![CDATA[when they have to carry a helmet around all day,]]></edu>
  <edu id="e5"><![CDATA[and drivers look out for cyclists less]]></edu>
  <edu id="e6"><![CDATA[when they seldom meet one.]]></edu>
  <joint id="j1"/>
  <joint id="j2"/>
  <adu id="a1" type="opp"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="j1" type="seg"/>
  <edge id="c4" src="e4" trg="j1" type="seg"/>
  <edge id="c5" src="j1" trg="a3" type="seg"/>
  <edge id="c6" src="e5" trg="j2" type="seg"/>
  <edge id="c7" src="e6" trg="j2" type="seg"/>
  <edge id="c8" src="j2" trg="a4" type="seg"/>
  <edge id="c9" src="a1" trg="a2" type="reb"/>
  <edge id="c10" src="a3" trg="a2" type="sup"/>
  <edge id="c11" src="a4" trg="c10" type="add"/>
</arggraph>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A sentence a line, with a bracket to click at either end of each mention. -->
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:mmax="org.eml.MMAX2.discourse.MMAX2DiscourseLoader">
  <xsl:output method="text"/>
  <xsl:strip-space elements="words"/>

  <xsl:template match="word">
    <xsl:value-of select="mmax:registerDiscourseElement(@id)"/>
    <xsl:apply-templates select="mmax:getStartedMarkables(@id)" mode="left"/>
    <xsl:value-of select="mmax:setDiscourseElementStart()"/>
    <xsl:apply-templates/>
    <xsl:value-of select="mmax:setDiscourseElementEnd()"/>
    <xsl:apply-templates select="mmax:getEndedMarkables(@id)" mode="right"/>
    <xsl:text> </xsl:text>
    <xsl:apply-templates select="mmax:getEndedMarkables(@id)" mode="break"/>
  </xsl:template>

  <xsl:template match="*" mode="left">
    <xsl:if test="not(contains(@mmax_level, 'sentence'))">
      <xsl:value-of select="mmax:addLeftMarkableHandle(@mmax_level, @id, '[')"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="right">
    <xsl:if test="not(contains(@mmax_level, 'sentence'))">
      <xsl:value-of select="mmax:addRightMarkableHandle(@mmax_level, @id, ']')"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="break">
    <xsl:if test="contains(@mmax_level, 'sentence')">
      <xsl:text>&#10;</xsl:text>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>

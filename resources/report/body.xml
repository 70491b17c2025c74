{% macro words(text, bold=False) %}
<w:r>{% if bold %}<w:rPr><w:b/></w:rPr>{% endif %}{% for line in text.splitlines() %}{% if not loop.first %}<w:br/>{% endif %}<w:t xml:space="preserve">{{ line }}</w:t>{% endfor %}</w:r>
{%- endmacro %}
{% macro paragraph(text, role) %}
<w:p><w:pPr><w:pStyle w:val="{{ styles[role] }}"/></w:pPr>{{ words(text) }}</w:p>
{% endmacro %}
{% macro caption(block) %}
<w:p><w:pPr><w:pStyle w:val="{{ styles.caption }}"/><w:keepNext/></w:pPr>
{{ words(block.kind ~ " ") }}
<w:r><w:fldChar w:fldCharType="begin"/></w:r>
<w:r><w:instrText xml:space="preserve"> SEQ {{ block.kind }} \* ARABIC </w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>{{ words(block.number | string) }}<w:r><w:fldChar w:fldCharType="end"/></w:r>
{{ words(". " ~ block.caption) }}
</w:p>
{% endmacro %}
{% macro table(panel, title) %}
{% set numeric = panel.numeric %}
<w:tbl>
<w:tblPr>
<w:tblW w:w="{{ twips }}" w:type="dxa"/>
<w:tblBorders><w:top w:val="single" w:sz="8" w:color="auto"/><w:bottom w:val="single" w:sz="8" w:color="auto"/></w:tblBorders>
<w:tblLayout w:type="fixed"/>
<w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>
<w:tblCaption w:val="{{ title }}"/>
</w:tblPr>
<w:tblGrid>{% for width in panel.widths %}<w:gridCol w:w="{{ (width * twips) | int }}"/>{% endfor %}</w:tblGrid>
{% for row in (panel.heads,) + panel.rows %}
{% set head, number = loop.first, loop.index0 - 1 %}
{% set holds = head or panel.holds_next(number) %}
<w:tr><w:trPr><w:cantSplit/>{% if head %}<w:tblHeader/>{% endif %}</w:trPr>
{% for cell in row %}
<w:tc><w:tcPr><w:tcW w:w="{{ (panel.widths[loop.index0] * twips) | int }}" w:type="dxa"/>
{%- if head %}<w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="auto"/></w:tcBorders><w:vAlign w:val="bottom"/>
{%- elif number and row[0] %}<w:tcBorders><w:top w:val="single" w:sz="2" w:color="DFE4EB"/></w:tcBorders>{% endif -%}
</w:tcPr><w:p><w:pPr><w:pStyle w:val="{{ styles.cell }}"/>{% if holds %}<w:keepNext/>{% endif %}{% if numeric[loop.index0] %}<w:jc w:val="right"/>{% endif %}</w:pPr>{{ words(cell, head) }}</w:p></w:tc>
{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
{% endmacro %}
{% macro picture(block, image) %}
<w:p><w:pPr><w:pStyle w:val="{{ styles.figure }}"/></w:pPr><w:r><w:drawing><wp:inline>
<wp:extent cx="{{ image.width }}" cy="{{ image.height }}"/>
<wp:docPr id="{{ image.id }}" name="{{ block.label }}" descr="{{ block.part.title }}"/>
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr id="0" name="{{ block.label }}"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill>
<a:blip r:embed="{{ image.png }}"><a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}">
<asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{{ image.svg }}"/>
</a:ext></a:extLst></a:blip>
<a:stretch><a:fillRect/></a:stretch>
</pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ image.width }}" cy="{{ image.height }}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
</pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r></w:p>
{% endmacro %}
<w:body {{ namespaces | safe }}>
{% for block in blocks %}
{% if block is text %}
{{ paragraph(block.text, block.role) }}
{% elif block.kind == "Figure" %}
{{ caption(block) }}{{ picture(block, images[block.number]) }}
{% else %}
{{ caption(block) }}
{% for panel in panels(block.part, room) %}
{% if not loop.first %}
<w:p><w:pPr><w:pStyle w:val="{{ styles.small }}"/><w:keepNext/></w:pPr>{{ words(block.label ~ ", continued") }}</w:p>
{% endif %}
{{ table(panel, block.caption) }}
{% endfor %}
{% set note = abridged(block.part).note %}
{% if note %}
{{ paragraph(note, "small") }}
{% endif %}
{% endif %}
{% endfor %}
</w:body>

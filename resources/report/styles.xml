{# For a Word file that lacks them. Sizes are in half points, and spaces in twentieths of a point. #}
{% macro style(name, paragraph, run, built_in=True) %}
<w:style w:type="paragraph" w:styleId="{{ name | title | replace(' ', '') }}"{% if not built_in %} w:customStyle="1"{% endif %}>
<w:name w:val="{{ name }}"/><w:basedOn w:val="{{ normal }}"/><w:next w:val="{{ normal }}"/><w:qFormat/>
<w:pPr>{{ paragraph | safe }}</w:pPr><w:rPr>{{ run | safe }}</w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{{ style("Title", '<w:keepNext/><w:spacing w:after="240"/>', '<w:b/><w:sz w:val="44"/>') }}
{{ style("heading 1", '<w:keepNext/><w:keepLines/><w:spacing w:before="360" w:after="100"/><w:outlineLvl w:val="0"/>', '<w:b/><w:color w:val="1D3F73"/><w:sz w:val="30"/>') }}
{{ style("heading 2", '<w:keepNext/><w:keepLines/><w:spacing w:before="280" w:after="80"/><w:outlineLvl w:val="1"/>', '<w:b/><w:color w:val="1D3F73"/><w:sz w:val="24"/>') }}
{{ style("caption", '<w:keepLines/><w:spacing w:before="240" w:after="80"/>', '<w:b/><w:sz w:val="18"/>') }}
{{ style("Figure", '<w:spacing w:before="0" w:after="120" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:firstLine="0"/>', '', False) }}
{{ style("Table Text", '<w:spacing w:before="30" w:after="30" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:right="0" w:firstLine="0"/><w:jc w:val="left"/>', '<w:sz w:val="16"/>', False) }}
{{ style("Small Print", '<w:spacing w:before="80" w:after="120" w:line="240" w:lineRule="auto"/><w:ind w:firstLine="0"/>', '<w:color w:val="5B6676"/><w:sz w:val="16"/>', False) }}
{{ style("Caution", '<w:keepLines/><w:pBdr><w:left w:val="single" w:sz="18" w:space="6" w:color="8F5B00"/></w:pBdr><w:ind w:left="160" w:firstLine="0"/>', '', False) }}
</w:styles>

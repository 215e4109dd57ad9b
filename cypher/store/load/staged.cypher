{# How many nodes have one of `labels`, and how many relationships start at those of the first. Columns: nodes, links. #}
RETURN {% for label in labels %}COUNT { (:{{ label | quote }}) }{{ '' if loop.last else ' + ' }}{% endfor %} AS nodes,
       COUNT { (:{{ labels[0] | quote }})-->() } AS links

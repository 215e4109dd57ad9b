{# A call that a procedure of ours refuses at once, so that the error tells whether it is still there. #}
CALL custom.{{ network | quote }}.{{ name | quote }}(null, 0)

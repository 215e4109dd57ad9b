{# Drop the constraint `name`. #}
DROP CONSTRAINT {{ name | quote }} IF EXISTS
